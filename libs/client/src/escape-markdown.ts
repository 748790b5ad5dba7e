/**
 * A character is escaped only where it could have an effect, so that `57.3%`, `a > b` and `http_requests` stay readable
 * as source.
 */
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

/** Escapes text so that it cannot become markup, and puts it on one line. */
export const escapeMarkdown = (text: string): string => text.replace(/\s+/g, ' ').trim().replace(ANY_MARKUP, '\\$&');
