import { Injectable } from '@nestjs/common';
import { hash, verify } from '@node-rs/argon2';
import { InquestError } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { networkOf } from '../credentials/network';
import { hashOf } from '../credentials/tokens';

const WINDOW = '15 minutes';
/**
 * The tight limit applies to an IP address and an account together, so that an attacker cannot easily lock a person
 * out.
 */
const GUESSES = { pair: 10, address: 100, account: 100 };

/** Hashes with Argon2id and the library's defaults, which follow OWASP: 19 MB and two passes. */
export const hashPassword = (password: string): Promise<string> => hash(password.normalize('NFKC'));

@Injectable()
export class Passwords {
  private decoy?: Promise<string>;

  constructor(private readonly db: Database) {}

  /** Checks a password. It takes as long, and counts the same, whether or not the account exists. */
  async matches(password: string, stored: string | null, from: { email: string; address: string }): Promise<boolean> {
    const network = networkOf(from.address);
    const limits = [
      { key: hashOf(`${network} ${from.email}`), limit: GUESSES.pair },
      { key: hashOf(network), limit: GUESSES.address },
      { key: hashOf(from.email), limit: GUESSES.account },
    ];
    // The guess is counted before it is checked, so that parallel guesses cannot all slip under the limit.
    for (const { key, limit } of limits) await this.count(key, limit);
    const against = stored ?? (await (this.decoy ??= hashPassword('')));
    if (!(await verify(against, password.normalize('NFKC'))) || !stored) return false;
    for (const { key } of limits)
      await this.db.prisma.passwordAttempt.updateMany({ where: { key }, data: { count: { decrement: 1 } } });
    return true;
  }

  private async count(key: string, limit: number): Promise<void> {
    const [attempts] = await this.db.query<{ count: number; seconds: number }>(
      `INSERT INTO password_attempts AS a (key, count, expires_at) VALUES ($1, 1, now() + $2::interval)
       ON CONFLICT (key) DO UPDATE SET
         count = CASE WHEN a.expires_at < now() THEN 1 ELSE a.count + 1 END,
         expires_at = CASE WHEN a.expires_at < now() THEN excluded.expires_at ELSE a.expires_at END
       RETURNING count, ceil(extract(epoch FROM expires_at - now()))::int AS seconds`,
      [key, WINDOW],
    );
    if (!attempts || attempts.count <= limit) return;
    const { seconds } = attempts;
    throw new InquestError('RATE_LIMITED', `Too many wrong passwords. Try again in ${Math.ceil(seconds / 60)} min.`, {
      retryAfterSeconds: seconds,
    });
  }
}
