import type { DateTime } from 'luxon';
import type { Period } from './look-back';
import { PARTS_OF_DAY, type Mention, type Mentions } from './mention';

/**
 * The time that a clock shows on a day. After a clock change, that is not so many hours from midnight. Hours from 24 on
 * are in the next day.
 */
const at = (day: DateTime, hour: number, minute = 0): DateTime =>
  day.plus({ days: Math.floor(hour / 24) }).set({ hour: hour % 24, minute });

/** The hours that a clock time may mean, the likeliest first. */
function hoursOf({ part, days }: Mention, { hour, ambiguous }: NonNullable<Mention['clock']>): number[] {
  if (!part) return ambiguous && !days && hour < 12 ? [hour + 12, hour] : [hour];
  const [first, last] = PARTS_OF_DAY[part];
  const readings = ambiguous ? [hour % 12, (hour % 12) + 12, (hour % 12) + 24] : [hour, hour + 24];
  const distance = (reading: number): number => Math.max(0, first - reading, reading - last + 0.5);
  return readings.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
}

/**
 * Lists the periods that a mention may mean on these days, the latest first. If a clock change repeats an hour, a time
 * in it spans both.
 */
function periodsOf(mention: Mention, days: DateTime[]): Period[] {
  const { clock, part } = mention;
  return days.flatMap((day) => {
    if (!clock) {
      const [first, last] = part ? PARTS_OF_DAY[part] : [0, 24];
      return [{ from: at(day, first), to: at(day, last) }];
    }
    return hoursOf(mention, clock).map((hour) => {
      const time = at(day, hour, clock.minute);
      const [from = time, to = from] = time.getPossibleOffsets().sort((a, b) => a.toMillis() - b.toMillis());
      return { from, to };
    });
  });
}

/**
 * Finds the latest period that fits the mentions and has begun. It ends at the first time after its start that fits.
 */
export function periodOf({ start, end, zone }: Mentions, now: DateTime): Period | undefined {
  if (!start.days && !start.part && !start.clock) return undefined;
  const today = now.setZone(zone).startOf('day');
  const days = start.days ?? [today, today.minus({ days: 1 }), today.minus({ days: 2 })];
  const first = periodsOf(start, days).find(({ from }) => from <= now);
  if (!first || !end) return first;
  const firstDay = first.from.startOf('day');
  const [last] = periodsOf({ ...end, days: undefined }, end.days ?? [firstDay, firstDay.plus({ days: 1 })])
    .filter(({ to }) => to > first.from)
    .sort((a, b) => a.to.toMillis() - b.to.toMillis());
  return { from: first.from, to: (last ?? first).to };
}
