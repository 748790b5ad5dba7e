/** Gives no command if a word is unsafe in a shell, because labels are untrusted and people paste the command. */
export function command(...words: string[]): string | undefined {
  return words.every((word) => /^[\w@%+=:,./-]+$/.test(word)) ? words.join(' ') : undefined;
}
