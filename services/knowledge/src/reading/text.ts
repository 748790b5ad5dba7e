import { isUtf8 } from 'node:buffer';
import { Unreadable } from './unreadable';

export async function readText(bytes: Uint8Array, encoding = 'utf-8'): Promise<string> {
  const { getBOMEncoding, TextDecoder } = await import('@exodus/bytes/encoding.js');
  let text: string;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Unreadable(`This file is not ${encoding.toUpperCase()} text. Save it as UTF-8, and upload it again.`);
  }
  if (text.includes('\0'))
    throw new Unreadable('This file holds NUL bytes, as binary files and UTF-16 do. Save it as UTF-8 text.');
  return text;
}

/** A page that was sent as JSON, or saved again by an editor, is UTF-8 whatever its `<meta>` still says. */
export async function readHtmlText(bytes: Uint8Array): Promise<string> {
  const { getEncoding } = await import('encoding-sniffer/sniffer');
  return readText(bytes, isUtf8(bytes) ? 'utf-8' : getEncoding(bytes, { defaultEncoding: 'utf-8', maxBytes: 65_536 }));
}
