/** Keeps text from becoming markup. An underscore inside a word is already plain, and metric names stay searchable. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*[\]<>|~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#+=-]|#(?=#*$)|(?<=^\d+)[.)]/gu, '\\$&');
}
