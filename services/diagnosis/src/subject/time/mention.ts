import { casual, type ParsedResult } from 'chrono-node/en';
import { DateTime, FixedOffsetZone, type WeekdayNumbers, type Zone } from 'luxon';

type ParsedComponents = ParsedResult['start'];

/** In hours from the day's start. A night runs into the next day. */
export const PARTS_OF_DAY = {
  'small hours': [0, 6],
  morning: [0, 12],
  lunchtime: [11, 14],
  afternoon: [12, 18],
  evening: [17, 24],
  night: [18, 30],
} as const;

export interface Clock {
  hour: number;
  minute: number;
  /** It has no am, pm or leading zero, so that it may be twelve hours later. */
  ambiguous: boolean;
}

/** One end of a range, with only the parts that the question gave. */
export interface Mention {
  /** The days that it may mean, the latest first. */
  days?: DateTime[];
  part?: keyof typeof PARTS_OF_DAY;
  clock?: Clock;
}

export interface Mentions {
  start: Mention;
  end?: Mention;
  /** The asker's time zone, unless the question names another. */
  zone: Zone;
}

const PART = new RegExp(
  String.raw`\b(?:in the |at )?(this |last |to)?(${Object.keys(PARTS_OF_DAY).join('|')})\b`,
  'gi',
);
/** The parser knows hundreds of abbreviations, among them words such as GET and CAT. */
const ZONE = /\b(?:UTC|GMT|[PMCE][SD]?T|[CEW]ES?T|BST|IST|JST|KST|SGT|HKT|AE[SD]T)\b|\d ?(?:Z|[+-]\d\d:?\d\d)$/i;
const CHINA_OFFSET = 480;

/** The parser also finds times in "sat in the queue", "3/9 pods" and "over 2s". */
function isMeant({ text, start }: ParsedResult): boolean {
  if (/^(?:sat|sun|mon|wed|now)$|\d\/\d|weekday/i.test(text)) return false;
  if (start.tags().has('result/relativeDate')) return /\b(?:days?|weeks?) ago\b|\dd ago/i.test(text);
  return start.isCertain('day') || start.isCertain('weekday') || start.isCertain('hour');
}

function daysOf(said: ParsedComponents, text: string, today: DateTime): DateTime[] | undefined {
  const field = (name: 'year' | 'month' | 'day'): number | undefined => said.get(name) ?? undefined;
  if (said.isCertain('day')) return [today.set({ year: field('year'), month: field('month'), day: field('day') })];
  if (!said.isCertain('weekday')) return undefined;
  const inThisWeek = today.set({ weekday: (said.get('weekday') || 7) as WeekdayNumbers });
  const weekBefore = inThisWeek.minus({ weeks: 1 });
  const isLast = /last week/i.test(text) || (/\blast\b/i.test(text) && inThisWeek.equals(today));
  return isLast ? [weekBefore] : [inThisWeek, weekBefore];
}

/** A bare number, as in "stuck at 3", is a time only on a day that is named. */
function clockOf(said: ParsedComponents, text: string, isDated: boolean): Clock | undefined {
  const hasMeridiem = /\d ?[ap]\.?m\b/i.test(text);
  if (!said.isCertain('hour') || !(isDated || hasMeridiem || /\d:\d\d/.test(text))) return undefined;
  const hour = said.get('hour') ?? 0;
  const hasZero = text.includes(`0${hour}:`);
  return { hour, minute: said.get('minute') ?? 0, ambiguous: !hasMeridiem && !hasZero && hour >= 1 && hour <= 12 };
}

/**
 * The parser reads a part of a day, such as "morning", as one hour. So those words are read here, and it gets the rest.
 */
function withoutParts(clause: string): { rest: string; parts: Mention['part'][] } {
  const parts: Mention['part'][] = [];
  const rest = clause.replace(PART, (_match, which: string | undefined, part: string) => {
    parts.push(part.toLowerCase() as Mention['part']);
    return /last/i.test(which ?? '') ? 'yesterday' : /this/i.test(which ?? '') && parts.length > 1 ? 'today' : '';
  });
  return { rest: rest.replace(/ +/g, ' ').replace(/\bto at\b/g, 'to'), parts };
}

/**
 * Finds the days, parts of days and clock times in a clause. They are not instants yet, because those depend on each
 * day's UTC offset.
 */
export function mentionsIn(clause: string, now: DateTime): Mentions {
  const { rest, parts } = withoutParts(clause);
  const zoneInWords = /\bUTC ?([+-]\d\d?)\b(?!:)/.exec(rest);
  const timezones = now.offset === CHINA_OFFSET ? { CST: CHINA_OFFSET } : undefined;
  const results = casual
    .parse(rest.replace(zoneInWords?.[0] ?? '', ''), { instant: now.toJSDate(), timezone: now.offset }, { timezones })
    .filter(isMeant);
  const zoned = results.find(({ text }) => ZONE.test(text) && /\d:\d\d|[ap]m\b/i.test(text));
  const stated = [zoned?.start, zoned?.end].find((said) => said?.isCertain('timezoneOffset'));
  const offset = zoneInWords ? Number(zoneInWords[1]) * 60 : stated?.get('timezoneOffset');
  const zone = offset == null ? now.zone : FixedOffsetZone.instance(offset);
  const today = now.setZone(zone).startOf('day');

  const isDated = parts.length > 0 || results.some(({ start, text }) => daysOf(start, text, today));
  const start: Mention = { part: parts[0] };
  let end: Mention | undefined;
  for (const result of results) {
    const { text } = result;
    const days = daysOf(result.start, text, today);
    const clock = clockOf(result.start, text, isDated);
    start.days ??= days;
    if (result.end && !end && !start.clock && (days ?? clock)) {
      const lastDays = daysOf(result.end, text, today);
      const isSameDay = String(lastDays) === String(days);
      end = { days: isSameDay ? undefined : lastDays, part: parts[1], clock: clockOf(result.end, text, isDated) };
    }
    start.clock ??= clock;
  }
  if (!end && parts[1] && /\b(?:to|until|till)\b/i.test(rest)) end = { part: parts[1] };
  return { start, end, zone };
}
