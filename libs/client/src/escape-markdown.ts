/** Only where a mark could have an effect, so that the source reads cleanly too: `57.3%`, `a > b`, `http_requests`. */
const MARKUP = [
  /[\\`[\]~]/,
  /(?<! )\*|\*(?! )/,
  /<(?!=? )/,
  /&(?=#?\w+;)/,
  /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
  /^[#+=>-]|#(?=#*$)/,
  /(?<=^\d+)[.)](?= |$)/,
];
const ANY_MARKUP = new RegExp(MARKUP.map(({ source }) => source).join('|'), 'gu');

/** Keeps text from becoming markup, on one line. */
export const escapeMarkdown = (text: string): string => text.replace(/\s+/g, ' ').trim().replace(ANY_MARKUP, '\\$&');
