import type { Labels } from '@inquest/contracts';

const SEPARATOR = 0xff;
const digest = Buffer.alloc(8);

/** Alertmanager's fingerprint: 64-bit FNV-1a over the sorted labels. It is kept in two halves, as BigInt is slow. */
export function fingerprintOf(labels: Labels): string {
  let high = 0xcbf29ce4;
  let low = 0x84222325;
  const names = Object.keys(labels).sort();
  for (let field = 0; field < names.length * 2; field++) {
    const name = names[field >> 1]!;
    const bytes = utf8(field & 1 ? labels[name]! : name);
    for (let at = 0; at <= bytes.length; at++) {
      low = (low ^ (at < bytes.length ? bytes.charCodeAt(at) : SEPARATOR)) >>> 0;
      // The prime is 2^40 + 0x1b3.
      const product = low * 0x1b3;
      high = (Math.imul(high, 0x1b3) + (low << 8) + Math.floor(product / 2 ** 32)) >>> 0;
      low = product >>> 0;
    }
  }
  digest.writeUInt32BE(high, 0);
  digest.writeUInt32BE(low, 4);
  return digest.toString('hex');
}

/** One character for each byte. */
function utf8(text: string): string {
  return /[\u0080-\uffff]/.test(text) ? Buffer.from(text).toString('latin1') : text;
}
