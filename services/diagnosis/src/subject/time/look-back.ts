import { casual } from 'chrono-node/en';
import type { DateTime } from 'luxon';

export interface Period {
  from: DateTime;
  to: DateTime;
}

const UNIT = '(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?)';
const AMOUNT = String.raw`(?:\d{1,4}(?:\.\d+)? ?|(?:[a-z]+|couple of|half an) )`;
const LAST = new RegExp(String.raw`\b(?:last|past) (${AMOUNT}${UNIT}|minute|hour|day|week)\b`, 'i');
const AGO = /\b(?:m|mins?|minutes?|h|hrs?|hours?)\b ago|\d[mh] ago/i;

/** The parser's arithmetic is in UTC, so a day is 24 hours and "the last 7 days" is never 169 of them. */
function ago(text: string, now: DateTime): DateTime | undefined {
  const found = casual
    .parse(text, { instant: now.toJSDate(), timezone: 0 })
    .find((result) => result.text.toLowerCase().includes('ago'));
  return found && now.minus(now.toMillis() - found.start.date().getTime());
}

/** "In the last 2 hours", "this week" or "over the weekend". */
export function periodUpToNow(clause: string, now: DateTime): Period | undefined {
  if (/\bweekend\b/i.test(clause)) {
    const saturday = now.startOf('day').minus({ days: (now.weekday + 1) % 7 });
    const from = /last weekend/i.test(clause) && now.weekday >= 6 ? saturday.minus({ weeks: 1 }) : saturday;
    return { from, to: from.plus({ days: 2 }) };
  }
  if (/day\b.* week\b|\bweek\b.*day\b/i.test(clause)) return undefined;
  if (/\bthis week\b/i.test(clause)) return { from: now.startOf('week'), to: now };
  const length = LAST.exec(clause)?.[1];
  const from = length && ago(`${/^[a-z]+$/i.test(length) ? '1 ' : ''}${length} ago`, now);
  return from ? { from, to: now } : undefined;
}

/** "20 minutes ago". Days ago name a whole day, and are not read here. */
export const momentAgo = (clause: string, now: DateTime): DateTime | undefined =>
  AGO.test(clause) ? ago(clause, now) : undefined;
