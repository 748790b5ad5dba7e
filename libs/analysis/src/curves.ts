import type { Labels } from '@inquest/contracts';
import { getOrThrow, itemAt } from './collections';
import { countUpTo, mean, median } from './statistics';
import type { Points } from './series';
import type { MetricSeries } from './series';

/** The first of a series' times or values, or NaN if the series is empty. */
export const firstSample = (samples: number[]): number => samples[0] ?? NaN;

/** The last of a series' times or values, or NaN if the series is empty. */
export const lastSample = (samples: number[]): number => samples.at(-1) ?? NaN;

/** The last value at or before this time. */
export function valueAt({ times, values }: Points, time: number): number | undefined {
  return values[countUpTo(times, time) - 1];
}

/** The samples after `from`, up to and including `to`. */
export function between({ times, values }: Points, from: number, to: number): Points {
  const first = countUpTo(times, from);
  const last = countUpTo(times, to);
  return { times: times.slice(first, last), values: values.slice(first, last) };
}

/** The series that agree with `labels` on each of these names, where both have it. */
export function matching(all: MetricSeries[] = [], labels: Labels, ...names: string[]): MetricSeries[] {
  const agrees = ({ labels: own }: MetricSeries): boolean =>
    names.every((name) => !labels[name] || !own[name] || own[name] === labels[name]);
  return all.filter(agrees);
}

export function total(all: Points[]): Points {
  const sums = new Map<number, number>();
  for (const { times, values } of all)
    times.forEach((time, i) => sums.set(time, (sums.get(time) ?? 0) + (values[i] ?? NaN)));
  const times = [...sums.keys()].sort((a, b) => a - b);
  return { times, values: times.map((time) => getOrThrow(sums, time)) };
}

/** The usual level before `onset`, and the mean from then until `at`. Either is NaN without samples. */
export function around(points: Points, onset: number, at: number): { before: number; after: number } {
  const earlier = between(points, -Infinity, onset - 1).values;
  return { before: earlier.length ? median(earlier) : NaN, after: mean(between(points, onset - 1, at).values) };
}

/** Samples in a row, by position and by time. */
export interface Streak {
  first: number;
  last: number;
  since: number;
  until: number;
}

/** The streak in which a condition held that is nearest to `time`. A missing sample breaks it. */
export function streakNear(
  { times, values }: Points,
  time: number,
  holds: (value: number, time: number) => boolean,
): Streak | null {
  // Steps only get finer towards the end, so the step at any time is the shortest so far. One short
  // interval alone is only the seam between two steps.
  let step = Math.min(...times.slice(1, 4).map((next, index) => next - itemAt(times, index)));
  const distance = ({ since, until }: Streak): number => Math.max(0, since - time, time - until);
  let nearest: Streak | null = null;
  let open: Streak | null = null;
  for (const [index, now] of times.entries()) {
    if (open && now - open.until > 1.5 * step) open = null;
    const previous = times[index - 1];
    const earlier = times[index - 2];
    if (previous !== undefined && earlier !== undefined)
      step = Math.min(step, Math.max(now - previous, previous - earlier));
    if (!holds(itemAt(values, index), now)) open = null;
    else {
      open ??= { first: index, last: index, since: now, until: now };
      Object.assign(open, { last: index, until: now });
      if (!nearest || distance(open) < distance(nearest)) nearest = open;
    }
  }
  return nearest;
}

/** Returns a function that fits a least-squares line to any range of samples. Running sums make each fit instant. */
function lineFitter({ times, values }: Points): (from: number, to: number) => { slope: number; error: number } {
  const sums = [{ x: 0, y: 0, xx: 0, xy: 0, yy: 0 }];
  times.forEach((time, index) => {
    const x = (time - firstSample(times)) / 1000;
    const y = itemAt(values, index) - firstSample(values);
    const sum = itemAt(sums, index);
    sums.push({ x: sum.x + x, y: sum.y + y, xx: sum.xx + x * x, xy: sum.xy + x * y, yy: sum.yy + y * y });
  });
  return (from, to) => {
    const start = itemAt(sums, from);
    const end = itemAt(sums, to);
    const x = end.x - start.x;
    const y = end.y - start.y;
    const xx = end.xx - start.xx;
    const xy = end.xy - start.xy;
    const yy = end.yy - start.yy;
    const count = to - from;
    const spread = xx - (x * x) / count;
    const joint = xy - (x * y) / count;
    const slope = spread > 0 ? joint / spread : 0;
    return { slope, error: Math.max(0, yy - (y * y) / count - slope * joint) };
  };
}

/** The slope of the best straight line, per second. */
export const slopeOf = (points: Points): number =>
  points.times.length > 1 ? lineFitter(points)(0, points.times.length).slope : 0;

/** Fewer samples than this make no line. */
const SHORTEST_LINE = 3;
/** Two lines always fit better than one. They must leave under this share of its error. */
const CLEAR_BEND = 0.25;

export interface Bend {
  time: number;
  /** Slopes, per second. */
  before: number;
  after: number;
}

/** Where the slope last changed to one at least twice or half as steep, if it did. */
export function lastBend(points: Points): Bend | null {
  const { times, values } = points;
  const fit = lineFitter(points);
  let split = 0;
  let least = CLEAR_BEND * fit(0, times.length).error;
  // Rounding alone bends a straight line by about this much.
  if (!(least > 1e-9 * (lastSample(values) - firstSample(values)) ** 2)) return null;
  for (let index = SHORTEST_LINE - 1; index <= times.length - SHORTEST_LINE; index++) {
    const error = fit(0, index + 1).error + fit(index, times.length).error;
    if (error < least) {
      split = index;
      least = error;
    }
  }
  if (!split) return null;
  const later = lastBend({ times: times.slice(split), values: values.slice(split) });
  const before = fit(0, split + 1).slope;
  const after = fit(split, times.length).slope;
  const differs = Math.abs(after - before) >= Math.max(Math.abs(before), Math.abs(after)) / 2;
  return later ?? (differs ? { time: itemAt(times, split), before, after } : null);
}
