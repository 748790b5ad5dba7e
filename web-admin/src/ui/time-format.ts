import { required } from '../required';

export type TimeStyle = 'date' | 'dateTime' | 'dayTime' | 'time' | 'full';

const CLOCK = { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' } as const;
const STYLES: Record<TimeStyle, Intl.DateTimeFormatOptions> = {
  date: { month: 'short', day: 'numeric' },
  time: CLOCK,
  dateTime: { month: 'short', day: 'numeric', ...CLOCK },
  dayTime: { weekday: 'short', month: 'short', day: 'numeric', ...CLOCK, second: undefined },
  full: { year: 'numeric', month: 'short', day: 'numeric', ...CLOCK, timeZoneName: 'short' },
};
const HALF_YEAR_MS = 183 * 86_400_000;
/** Making a formatter costs a hundred times what using one does. */
const formatters = new Map<string, Intl.DateTimeFormat>();

export function formatTime(value: string | number, style: TimeStyle, locale: string, utc: boolean): string {
  const date = new Date(value);
  const withYear = 'day' in STYLES[style] && Math.abs(Date.now() - date.getTime()) > HALF_YEAR_MS;
  const key = [style, locale, utc, withYear].join();
  if (!formatters.has(key)) {
    const options = {
      ...STYLES[style],
      ...(withYear && { year: 'numeric' as const }),
      ...(utc && { timeZone: 'UTC' }),
    };
    formatters.set(key, new Intl.DateTimeFormat(locale, options));
  }
  return required(formatters.get(key), 'the formatter').format(date);
}

const SPANS: [Intl.RelativeTimeFormatUnit, number][] = [
  ['year', 365 * 86_400],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
];

const agoFormatters = new Map<string, Intl.RelativeTimeFormat>();

export function formatAgo(value: string | number, now: number, locale: string): string {
  const seconds = (new Date(value).getTime() - now) / 1000;
  const [unit, size] = SPANS.find(([, span]) => Math.abs(seconds) >= span) ?? ['second', Infinity];
  const numeric = unit === 'second' ? 'auto' : 'always';
  const key = locale + numeric;
  if (!agoFormatters.has(key))
    agoFormatters.set(key, new Intl.RelativeTimeFormat(locale, { style: 'narrow', numeric }));
  return required(agoFormatters.get(key), 'the formatter').format(Math.trunc(seconds / size), unit);
}
