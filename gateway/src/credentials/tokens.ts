import { createHash, randomBytes } from 'node:crypto';

/** Tokens are long and random, so a fast hash keeps them as safe as a slow one would. */
export const hashOf = (token: string): string => createHash('sha256').update(token).digest('base64url');

export function newToken(prefix = ''): { token: string; hash: string } {
  const token = prefix + randomBytes(24).toString('hex');
  return { token, hash: hashOf(token) };
}

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
export const fromNow = (ms: number): Date => new Date(Date.now() + ms);
