import { isSecretName } from './names';
import { looksLikeSecret } from './prose';
import type { Span } from './spans';

const ROW = /^ {0,8}\|[^\n]{1,4000}/gm;
/** A cell's text, without the spaces, bold or backticks around it. */
const CELL = /(\|[ *`]{0,200})([^|]*)/g;
const PADDING = ' *`:：\r';

function cellsOf(row: string, offset: number): (Span & { text: string })[] {
  return [...row.matchAll(CELL)].map(({ 1: lead = '', 2: rest = '', index }) => {
    let length = rest.length;
    while (length > 0 && PADDING.includes(rest.charAt(length - 1))) length--;
    const start = offset + index + lead.length;
    return { start, end: start + length, text: rest.slice(0, length) };
  });
}

/** Finds the cells of a Markdown table that look like secrets and are below, or to the right of, a secret's name. */
export function findInTables(text: string): Span[] {
  const found: Span[] = [];
  let secretColumns: boolean[] = [];
  let lastEnd = -Infinity;
  for (const { 0: row, index } of text.matchAll(ROW)) {
    const cells = cellsOf(row, index);
    const named = cells.map((cell) => isSecretName(cell.text));
    if (index > lastEnd + 1) secretColumns = named;
    lastEnd = index + row.length;
    found.push(...cells.filter((cell, at) => (secretColumns[at] || named[at - 1]) && looksLikeSecret(cell.text)));
  }
  return found;
}
