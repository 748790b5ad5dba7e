import { wordsOf, type Exhibit } from './case-file';

const DAY = 86_400;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = `(${MONTHS.join('|')})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\b\\.?`;

export const CLOCK =
  /(?:(上午|下午|晚上|凌晨|早上|中午) ?)?(?<![\d.:])(\d{1,2})(?:(?::| ?[点时] ?)(\d{1,2})(?:(?::| ?分 ?)(\d\d?)(?:\.\d+)?(?: ?秒)?)?(?: ?分(?!钟))?(?!\d)|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b)?Z?/gi;
export const DATE = new RegExp(
  `(\\d{4})[-/](\\d\\d)[-/](\\d\\d)T?|(?:(\\d{4}) ?年 ?)?(\\d\\d?) ?月 ?(\\d\\d?) ?[日号]|\\b${MONTH} (\\d\\d?)(?:st|nd|rd|th)?\\b(?![:.]\\d)(?:,? (\\d{4}))?|\\b(\\d\\d?)(?:st|nd|rd|th)? ${MONTH}(?:,? (\\d{4}))?`,
  'gi',
);

interface Clock {
  text: string;
  at: number;
  /** Since midnight, UTC. */
  seconds: number;
  /** How far the true time may lie before and after it. */
  slack: [number, number];
}

const ROUGH_BEFORE =
  /(about|around|roughly|approximately|approx\.?|circa|near|~|shortly (after|before)|just (after|before)|约|大概)( ?(at|在|于|从))? ?$/i;
const ROUGH_AFTER = /^ ?(UTC)?[ )）]*(左右|前后|附近|or so)/i;

export function clocksIn(text: string): Clock[] {
  return [...text.matchAll(CLOCK)].map(({ 0: match, 1: period, 2: hour, 3: minute, 4: second, 5: half, index }) => {
    const afternoon = /^p$|下午|晚上/i.test(half ?? period ?? '');
    const hours = half || afternoon ? (Number(hour) % 12) + (afternoon ? 12 : 0) : Number(hour);
    const rough =
      ROUGH_BEFORE.test(text.slice(Math.max(0, index - 24), index)) ||
      ROUGH_AFTER.test(text.slice(index + match.length, index + match.length + 12));
    // A time to the minute may have been cut or rounded.
    const slack: Clock['slack'] = second
      ? rough
        ? [10, 10]
        : [1, 1]
      : minute
        ? rough
          ? [60, 90]
          : [30, 59.999]
        : [300, 300];
    return { text: match, at: index, seconds: hours * 3600 + Number(minute ?? 0) * 60 + Number(second ?? 0), slack };
  });
}

/** As MM-DD, with the year before it where there is one. */
export function datesIn(text: string): { text: string; day: string }[] {
  return [...text.matchAll(DATE)].map((match) => {
    const named = (name = ''): number => MONTHS.indexOf(name.toLowerCase()) + 1;
    const [year, month, day] = match[1]
      ? [match[1], match[2], match[3]]
      : match[5]
        ? [match[4], match[5], match[6]]
        : match[7]
          ? [match[9], named(match[7]), match[8]]
          : [match[12], named(match[11]), match[10]];
    return {
      text: match[0],
      day: [year, ...[month, day].map((part) => String(part).padStart(2, '0'))].filter(Boolean).join('-'),
    };
  });
}

/**
 * Returns the text that holds a finding's own times. Its range and its examples are left out, because nothing began at
 * those times.
 */
function momentsOf(exhibit: Exhibit): string {
  const { finding, from, to } = exhibit;
  return finding ? `${finding.text.en} ${finding.since ?? ''}` : `${wordsOf(exhibit)} ${from ?? ''} ${to ?? ''}`;
}

export const secondsOf = (exhibit: Exhibit): number[] => clocksIn(momentsOf(exhibit)).map(({ seconds }) => seconds);

export function hasClock({ seconds, slack: [before, after] }: Clock, exhibit: Exhibit): boolean {
  return secondsOf(exhibit).some((known) => {
    const later = ((known - seconds + DAY * 1.5) % DAY) - DAY / 2;
    return later >= -before && later <= after;
  });
}

export const hasDate = (day: string, exhibit: Exhibit): boolean =>
  datesIn(momentsOf(exhibit)).some((known) => known.day.endsWith(day));
