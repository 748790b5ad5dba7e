export interface PdfLine {
  page: number;
  y: number;
  size: number;
  text: string;
  monospace: boolean;
}

/** Word's and browsers' smallest distinct heading is about a sixth larger than the body. */
const HEADING_RATIO = 1.12;
/** Lines of one paragraph are at most this many times their size apart. */
const LEADING = 1.7;
/** The last two are the Symbol and Wingdings fonts' own, which no other font can show. */
const BULLET = /^[•◦▪\uf0b7\uf0a7]\s*/;

function bodySize(lines: PdfLine[]): number {
  const lengths = new Map<number, number>();
  for (const { size, text } of lines) lengths.set(Math.round(size), (lengths.get(Math.round(size)) ?? 0) + text.length);
  const [commonest] = [...lengths].sort((a, b) => b[1] - a[1]).map(([size]) => size);
  return commonest ?? 0;
}

/**
 * A PDF has no structure, only fonts and sizes. Larger lines become headings, and lines in a fixed-width font become
 * code.
 */
export function layOut(lines: PdfLine[]): string {
  const prose = lines.filter(({ monospace }) => !monospace);
  if (!prose.length) return lines.map(({ text }) => text).join('\n');
  const body = bodySize(prose);
  const headingSizes = [...new Set(prose.map(({ size }) => Math.round(size)))]
    .filter((size) => size > body * HEADING_RATIO)
    .sort((a, b) => b - a);

  const blocks: { level: number; monospace: boolean; lines: string[] }[] = [];
  lines.forEach(({ page, y, size, text, monospace }, at) => {
    const level = Math.min(headingSizes.indexOf(Math.round(size)) + 1, 6);
    const block = blocks.at(-1);
    const above = lines[at - 1];
    const adjacent = above && (above.page === page ? Math.abs(above.y - y) <= size * LEADING : !level);
    if (adjacent && block?.level === level && block.monospace === monospace) block.lines.push(text);
    else blocks.push({ level, monospace, lines: [text] });
  });
  return blocks
    .map(({ level, monospace, lines: texts }) => {
      if (level) return `${'#'.repeat(level)} ${texts.join(' ')}`;
      return (monospace ? ['```', ...texts, '```'] : texts.map((text) => text.replace(BULLET, '- '))).join('\n');
    })
    .join('\n\n');
}
