import type { Block, Section } from './outline';

/** About a screen: enough to cite, and little enough to embed. */
const CHUNK_CHARACTERS = 1500;

/** Long prose is cut at a line's end, or else at a sentence's or a word's. */
export function pieces({ text, whole }: Block): string[] {
  if (whole) return [text];
  const cut: string[] = [];
  let start = 0;
  while (text.length - start > CHUNK_CHARACTERS) {
    const window = text.slice(start, start + CHUNK_CHARACTERS).replace(/[\ud800-\udbff]$/, '');
    const end =
      ['\n', '。', '. ', ' '].map((mark) => window.lastIndexOf(mark) + 1).find((at) => at > CHUNK_CHARACTERS / 2) ??
      window.length;
    cut.push(window.slice(0, end).trimEnd());
    start += end;
  }
  return [...cut, text.slice(start)];
}

/** Each heading starts a chunk, unless nothing but headings came before it. */
export function chunksOf(sections: Section[]): string[] {
  const chunks: string[] = [];
  let onlyHeadings = false;
  for (const section of sections) {
    section.blocks
      .filter(({ text }) => text)
      .flatMap(pieces)
      .forEach((piece, at) => {
        const fits = at > 0 && (chunks.at(-1)?.length ?? 0) + piece.length <= CHUNK_CHARACTERS;
        if (onlyHeadings || fits) chunks[chunks.length - 1] += `\n\n${piece}`;
        else chunks.push(piece);
        onlyHeadings = section.level > 0 && at === 0 && /^#|\n[=-]+$/.test(piece);
      });
  }
  return chunks;
}
