import type { Labels } from '@inquest/contracts';

const SEPARATOR = 0xff;
const digest = Buffer.alloc(8);

/** Alertmanager's fingerprint: 64-bit FNV-1a over the sorted labels. It is kept in two halves, as BigInt is slow. */
export function fingerprintOf(labels: Labels): string {
  let high = 0xcbf29ce4 | 0;
  let low = 0x84222325 | 0;
  const texts: string[] = [];
  for (const name of Object.keys(labels).sort()) texts.push(name, labels[name] ?? '');
  for (let text of texts) {
    for (let at = 0, encoded = false; at <= text.length; at++) {
      // From here on, one character stands for each byte of UTF-8.
      if (!encoded && at < text.length && text.charCodeAt(at) > 0x7f) {
        text = Buffer.from(text).toString('latin1');
        encoded = true;
      }
      low ^= at < text.length ? text.charCodeAt(at) : SEPARATOR;
      // The prime is 2^40 + 0x1b3.
      const carry = ((low >>> 16) * 0x1b3 + (((low & 0xffff) * 0x1b3) >>> 16)) >>> 16;
      high = (Math.imul(high, 0x1b3) + (low << 8) + carry) | 0;
      low = Math.imul(low, 0x1b3);
    }
  }
  digest.writeInt32BE(high, 0);
  digest.writeInt32BE(low, 4);
  return digest.toString('hex');
}
