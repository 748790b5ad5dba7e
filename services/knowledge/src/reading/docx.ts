import { unzipSync, zipSync } from 'fflate';
import mammoth from 'mammoth';
import { htmlToMarkdown } from './html';
import { MAX_UNPACKED_BYTES, Unreadable } from './unreadable';

const STYLES = [
  "p[style-name='Title'] => h1:fresh",
  ...['Code', 'Source Code', 'HTML Preformatted', 'Preformatted Text'].map(
    (style) => `p[style-name='${style}'] => pre:separator('\\n')`,
  ),
];

/**
 * Repacks only the parts that hold text. fflate unpacks no more than an entry declares, so a false size cannot get past
 * the limit.
 */
function textParts(bytes: Uint8Array): Buffer {
  let unpacked = 0;
  const parts = unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      if (!/\.(xml|rels)$/.test(name)) return false;
      unpacked += originalSize;
      if (unpacked > MAX_UNPACKED_BYTES)
        throw new Unreadable('This file unpacks to more than 40 MB of text. Split it.');
      return true;
    },
  });
  return Buffer.from(zipSync(parts, { level: 0 }));
}

export async function readDocx(bytes: Uint8Array): Promise<string> {
  try {
    const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
    const { value } = await mammoth.convertToHtml({ buffer: textParts(bytes) }, { styleMap: STYLES, convertImage });
    return htmlToMarkdown(value);
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    throw new Unreadable('This is not a DOCX file, or it is damaged or protected by a password.');
  }
}
