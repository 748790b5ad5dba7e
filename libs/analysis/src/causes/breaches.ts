import type { Condition } from '@inquest/catalogue';
import { countUpTo, median } from '../statistics';
import type { Points } from '../series';

/** A stretch of samples, by position, in which a condition held. */
export interface Breach {
  first: number;
  last: number;
  since: number;
  until: number;
}

/** A sampled gauge flickers, so a breach goes on over this many samples in which its condition does not hold. */
const MAX_DIP = 2;
/** A climb must have at least this many steps up, and no one of them may be most of it. */
const FEWEST_RISES = 3;
const LARGEST_RISE = 0.7;
/** A start time is computed anew at each scrape, and wobbles by this many seconds. */
const WOBBLE = 2;

/** The median before `time`, of the samples at which all was well if there are enough. NaN without any. */
export function usualOf({ times, values }: Points, time: number, wasTroubled: (time: number) => boolean): number {
  const before = values.slice(0, countUpTo(times, time));
  const calm = before.filter((_value, index) => !wasTroubled(times[index] ?? 0));
  return median(calm.length >= Math.max(3, before.length / 5) ? calm : before);
}

/** Whether a value meets a condition's levels. With no usual level, only its floor can be judged. */
export function meets({ above, below, rose, fell, climbed }: Condition, value: number, usual: number): boolean {
  if ((above !== undefined && value < above) || (below !== undefined && value > below)) return false;
  if (Number.isNaN(usual)) return above !== undefined || below !== undefined;
  if (climbed !== undefined && value < usual + climbed) return false;
  return (
    (rose === undefined || (value >= rose * usual && value > usual)) &&
    (fell === undefined || (value <= usual / fell && value < usual))
  );
}

export function breachesOf({ times, values }: Points, holds: (value: number) => boolean): Breach[] {
  const breaches: Breach[] = [];
  let step = Infinity;
  times.forEach((time, index) => {
    step = Math.min(step, time - (times[index - 1] ?? -Infinity));
    if (!holds(values[index] ?? NaN)) return;
    const open = breaches.at(-1);
    const goesOn = open && index - open.last <= MAX_DIP + 1 && time - open.until <= (MAX_DIP + 1.5) * step;
    if (goesOn) Object.assign(open, { last: index, until: time });
    else breaches.push({ first: index, last: index, since: time, until: time });
  });
  return breaches;
}

/** Finds the steady climb that leads up to a breach, if it rises by at least `least`. */
export function climbTo({ times, values }: Points, breach: Breach, usual: number, least: number): Breach | undefined {
  const peak = Math.max(...values.slice(breach.first, breach.last + 1));
  const floor = Number.isNaN(usual) ? Math.min(...values) : usual;
  const start = values.findLastIndex((value, index) => index <= breach.first && value <= floor + (peak - floor) / 20);
  const first = Math.max(0, start);
  const steps = values
    .slice(first + 1, breach.last + 1)
    .map((value, index) => value - (values[first + index] ?? value));
  const rise = peak - (values[first] ?? peak);
  const isSteady = steps.filter((step) => step > 0).length >= FEWEST_RISES && Math.max(...steps) <= LARGEST_RISE * rise;
  return isSteady && rise >= least
    ? { ...breach, first: first + 1, since: times[first + 1] ?? breach.since }
    : undefined;
}

/** The moments at which a value jumped. A series that began after `watchedSince` is new, which is a change too. */
export function jumpsOf({ times, values }: Points, watchedSince: number): Breach[] {
  return times.flatMap((time, index) => {
    const isJump = index ? Math.abs((values[index] ?? 0) - (values[index - 1] ?? 0)) > WOBBLE : time > watchedSince;
    return isJump ? [{ first: index, last: index, since: time, until: time }] : [];
  });
}

/** The first sample after a breach, if at least one more follows and the condition has not held since. */
export function endOf({ times }: Points, breach: Breach, breaches: Breach[]): number | undefined {
  return breach === breaches.at(-1) && breach.last + 2 < times.length ? times[breach.last + 1] : undefined;
}
