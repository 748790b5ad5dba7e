import { getDocumentProxy } from 'unpdf';
import { layOut, type PdfLine } from './pdf-layout';
import { asTyped } from './radicals';
import { MAX_UNPACKED_BYTES, Unreadable } from './unreadable';

const MAX_PAGES = 2000;
/** Every Chinese font has a fixed width, so for these characters a fixed width does not mean code. */
const WIDE = /\p{Script=Han}|[\u3000-\u30ff\uff00-\uffef]/u;

/** Measured across the text's own direction, since a landscape page is often drawn sideways. */
function heightOf([alongX = 1, alongY = 0, , , x = 0, y = 0]: number[]): number {
  const angle = Math.atan2(alongY, alongX);
  return y * Math.cos(angle) - x * Math.sin(angle);
}

async function linesOf(bytes: Uint8Array): Promise<PdfLine[]> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    if (pdf.numPages > MAX_PAGES) throw new Unreadable(`This PDF has more than ${MAX_PAGES} pages. Split it.`);
    const lines: PdfLine[] = [];
    let length = 0;
    for (let page = 1; page <= pdf.numPages; page++) {
      const { items, styles } = await (await pdf.getPage(page)).getTextContent();
      for (const item of items) {
        if (!('str' in item) || !item.str) continue;
        const y = heightOf(item.transform as number[]);
        const monospace =
          (styles[item.fontName]?.fontFamily === 'monospace' && !WIDE.test(item.str)) || !item.str.trim();
        const line = lines.at(-1);
        if (line?.page === page && Math.abs(line.y - y) < line.size / 2) {
          line.text += item.str;
          line.monospace &&= monospace;
        } else if (item.str.trim()) lines.push({ page, y, size: item.height, text: item.str, monospace });
        length += item.str.length;
      }
      if (length > MAX_UNPACKED_BYTES) throw new Unreadable('This PDF holds more than 40 MB of text. Split it.');
    }
    return lines;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

export async function readPdf(bytes: Uint8Array): Promise<string> {
  const lines = await linesOf(bytes).catch((error: Error) => {
    if (error instanceof Unreadable) throw error;
    throw new Unreadable(
      error.name === 'PasswordException'
        ? 'This PDF is protected by a password. Upload a copy without one.'
        : 'This is not a PDF, or it is damaged.',
    );
  });
  if (!lines.length) throw new Unreadable('This PDF has no text. If it is a scan, run OCR on it first.');
  // Browsers draw code blocks after the text around them, and print ligatures and look-alike radicals.
  return asTyped(layOut(lines.sort((a, b) => a.page - b.page || b.y - a.y)));
}
