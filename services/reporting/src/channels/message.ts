/** What to say, in no platform's markup. Any text in it may come from an alert or a model. */
export interface Message {
  title: string;
  tone: 'critical' | 'warning' | 'calm' | 'plain';
  /** One line of small print. */
  note?: string;
  sections: { title?: string; lines: string[] }[];
  /** Only to Inquest's own pages. */
  links: { label: string; url: string }[];
  vote?: { label: string; messageId: string };
  /** Whether to mention whom the channel names. */
  urgent?: boolean;
  /** The same, for a program. */
  data?: object;
}

export const MAX_TITLE = 150;
export const MAX_LINE = 700;
/** Slack's limit is 3,000. */
export const MAX_SECTION = 2900;

/** Counts UTF-16 units, the strictest way in which a platform may, and never cuts a character in two. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/**
 * One line that no chat reads as a mention or as a link with a label. It is sent as plain text too, but notifications
 * and previews parse more than cards do.
 */
export function inert(text: string, max = MAX_LINE): string {
  const line = clip(text, 4 * max)
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim()
    .replace(/<(?![ =\d])/g, '‹')
    .replace(/@(?=channel|here|everyone|all|_all|所有人)/gi, '@\u200b')
    .replace(/\]\(/g, '] (');
  return clip(line, max) || '-';
}

export function inertLines(lines: string[]): string {
  return clip(lines.map((line) => inert(line)).join('\n'), MAX_SECTION);
}
