import { REDACTED, toStorable } from '@inquest/redaction';

const MAX_LINES = 100;
/** Enough on either side of the mark to recognise the line. */
const CONTEXT = 120;

export const countRedacted = (content: string): number => content.split(REDACTED).length - 1;

/** The lines in which something was hidden, so that whoever wrote a document can check that it was a secret. */
export function redactedLines(content: string): { line: number; text: string }[] {
  return content
    .split('\n')
    .flatMap((text, index) => (text.includes(REDACTED) ? [{ line: index + 1, text }] : []))
    .slice(0, MAX_LINES)
    .map(({ line, text }) => {
      const at = text.indexOf(REDACTED);
      return { line, text: toStorable(text.slice(Math.max(0, at - CONTEXT), at + REDACTED.length + CONTEXT)).trim() };
    });
}
