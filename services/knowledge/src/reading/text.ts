import { Unreadable } from './unreadable';

export async function readText(bytes: Uint8Array): Promise<string> {
  const { getBOMEncoding, TextDecoder } = await import('@exodus/bytes/encoding-lite.js');
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text;
  } catch {
    // Refused below, like text with NUL bytes.
  }
  throw new Unreadable('This file is not UTF-8 text. Save it as UTF-8, and upload it again.');
}
