export interface Sentence {
  text: string;
  cites: number[];
  /** Code that plain text could not carry unchanged. */
  command?: string;
}

const CITATIONS = /[[【(（]\s*E\d{1,9}(?:[\s,，、;]+E?\d{1,9}){0,20}\s*[\]】)）](?:\(#[\w-]*\))?/gi;
const SPACE_AND_CITATIONS = new RegExp(` ?${CITATIONS.source}`, 'gi');
/** A sentence ends after its citations. */
const SENTENCE_END =
  /(?<=[.!?] ?[[【]E\d{1,9}[\]】]|[\]】][.!?])\s+(?![\s[【])|(?<=。[[【]E\d{1,9}[\]】]|[\]】]。)(?![\s[【])/gi;
/** Chat apps and Markdown viewers turn an address into a link or a preview, which would carry data to whoever runs it. */
const ADDRESS =
  /(?:\b[a-z][a-z\d+.-]{0,20}:\/\/|\bwww\.|(?<![\w/])\/\/|\b(?:mailto|data|javascript):(?=\S))[^\s)\]>]*|\b[a-z\d-]{1,63}\.[a-z]{2,24}(?::\d+)?\/?[?#][^\s)\]>]+/gi;
const CODE = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
/** Bold opens before a word and closes after one. The stars of a glob pattern do not, so they are kept. */
const BOLD = /(?<![\w/*.])\*\*(?=[^\s/*.])(.+?)(?<=[^\s/*])\*\*(?![\w/*])/g;
const LINK = /!?(?<![\w\]])\[([^[\]]*)\]\([^()]*\)/g;
/** This character stands in for a span of code while the prose around it is tidied. */
const CODE_PLACEHOLDER = '\ufffc';

/** Splits at a pattern, except inside code. */
export function splitProse(text: string, pattern: RegExp): string[] {
  const cuts = [...text.replace(CODE, (code) => CODE_PLACEHOLDER.repeat(code.length)).matchAll(pattern)];
  const starts = [0, ...cuts.map((cut) => cut.index + cut[0].length)];
  return starts.map((start, at) => text.slice(start, cuts[at]?.index));
}

export const sentencesOf = (line: string): string[] => splitProse(line, SENTENCE_END);

/** Turns a sentence into plain text. Text in backticks is kept exactly as it is. */
export function readSentence(written: string): Sentence {
  const spans: string[] = [];
  const prose = written.replaceAll(CODE_PLACEHOLDER, '').replace(CODE, (_whole, _ticks, code: string) => {
    if (!code.replace(CITATIONS, '').trim()) return code;
    spans.push(code.trim());
    return CODE_PLACEHOLDER;
  });
  const cites = (prose.match(CITATIONS) ?? []).flatMap((group) => group.replace(/\(#.*/, '').match(/\d+/g) ?? []);
  const holes = spans.values();
  const tidy = (text: string): string => text.replace(ADDRESS, '(link removed)').replace(/\s+/g, ' ');
  // The code is put back before addresses are removed, so that an address cannot be assembled from code and prose.
  const text = tidy(
    prose
      .replace(SPACE_AND_CITATIONS, '')
      .replace(BOLD, '$1')
      .replace(LINK, (link, label: string) => (link.includes(CODE_PLACEHOLDER) ? link : label))
      .replaceAll(CODE_PLACEHOLDER, () => holes.next().value ?? ''),
  ).trim();
  const command = spans.filter((code) => tidy(code) !== code).join('\n');
  return { text, cites: [...new Set(cites.map(Number))], ...(command && { command }) };
}
