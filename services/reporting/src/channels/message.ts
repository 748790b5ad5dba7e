/** `offer` shows the person what would be silenced, and `silence` is a button of that offer. */
export const CARD_ACTIONS = ['acknowledge', 'offer', 'silence'] as const;
export type CardAction = (typeof CARD_ACTIONS)[number];

/** What a program, or a channel that cannot update its messages, needs to know of a card. */
interface CardData {
  incident: { id: string; status: string; firingCount: number; url: string; [more: string]: unknown };
  diagnosis: { status: string; headline: string | null; [more: string]: unknown } | null;
}

/** What to say, in no platform's markup. Any text in it may come from an alert or a model. */
export interface Message {
  title: string;
  tone: 'critical' | 'warning' | 'calm' | 'plain';
  /** One line of small print. */
  note?: string;
  sections: { title?: string; lines: string[] }[];
  /** These links lead only to Inquest's own pages. */
  links: { label: string; url: string }[];
  vote?: { label: string; messageId: string };
  buttons?: { action: CardAction; label: string; value: string }[];
  /** Whether to mention the people set in the channel's `mention` field. */
  urgent?: boolean;
  /** The same content as structured data, for a program to read. */
  data?: CardData;
  /** The ids, at the channel's own service, of what the incident's alerts came from. */
  originIds?: string[];
}

/** Goes before a title where a platform has no colour for it. */
export const MARKS = { critical: '🔴 ', warning: '🟠 ', calm: '✅ ', plain: '' };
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
