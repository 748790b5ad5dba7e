/** Labels come from outside, and a suggested command gets pasted into a shell. */
export function command(...words: string[]): string | undefined {
  return words.every((word) => /^[\w@%+=:,./-]+$/.test(word)) ? words.join(' ') : undefined;
}
