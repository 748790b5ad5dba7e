import { createHmac, timingSafeEqual } from 'node:crypto';

/** Whether `signature` is the hex HMAC-SHA256 of `text`. */
export function isHmac(signature: string | undefined, text: string, secret: string): boolean {
  const given = Buffer.from(signature?.trim() ?? '', 'hex');
  const expected = createHmac('sha256', secret).update(text).digest();
  return given.length === expected.length && timingSafeEqual(given, expected);
}
