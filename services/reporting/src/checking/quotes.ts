/** A single quote opens only after a space and closes only before one, which tells it from an apostrophe. */
export const QUOTE = /"[^"\n]+"|“[^”\n]+”|「[^」\n]+」|(?<![A-Za-z\d])['‘][^'’\n]+['’](?![A-Za-z\d])/g;

const bare = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

/** The quotations that the source does not hold. Case and punctuation may differ, and an ellipsis may skip words. */
export function misquotes(text: string, source: string): string[] {
  const haystack = bare(source);
  return (text.match(QUOTE) ?? []).filter((quote) =>
    quote.split(/…|\.{3}/).some((part) => !haystack.includes(bare(part))),
  );
}
