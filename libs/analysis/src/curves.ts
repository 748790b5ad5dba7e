import type { Labels } from '@inquest/contracts';
import { countUpTo, mean, median } from './statistics';
import type { Points } from './series';
import type { MetricSeries } from './series';

/** The last value up to that time. */
export function valueAt({ times, values }: Points, time: number): number | undefined {
  return values[countUpTo(times, time) - 1];
}

/** After `from`, and up to `to`. */
export function between({ times, values }: Points, from: number, to: number): Points {
  const [first, last] = [countUpTo(times, from), countUpTo(times, to)];
  return { times: times.slice(first, last), values: values.slice(first, last) };
}

/** Those that agree with `labels` on each of these names that both have. */
export function matching(all: MetricSeries[] = [], labels: Labels, ...names: string[]): MetricSeries[] {
  const agrees = ({ labels: own }: MetricSeries): boolean =>
    names.every((name) => !labels[name] || !own[name] || own[name] === labels[name]);
  return all.filter(agrees);
}

export function total(all: Points[]): Points {
  const sums = new Map<number, number>();
  for (const { times, values } of all) times.forEach((time, i) => sums.set(time, (sums.get(time) ?? 0) + values[i]!));
  const times = [...sums.keys()].sort((a, b) => a - b);
  return { times, values: times.map((time) => sums.get(time)!) };
}

/** The usual level before `onset`, and the mean from then until `at`. Either is NaN without samples. */
export function around(points: Points, onset: number, at: number): { before: number; after: number } {
  const earlier = between(points, -Infinity, onset - 1).values;
  return { before: earlier.length ? median(earlier) : NaN, after: mean(between(points, onset - 1, at).values) };
}

/** An unbroken stretch of samples, by position. */
export interface Run {
  first: number;
  last: number;
  since: number;
  until: number;
}

/** The stretch in which a condition held that is nearest to `time`. A missing sample breaks it. */
export function runNear(
  { times, values }: Points,
  time: number,
  holds: (value: number, time: number) => boolean,
): Run | null {
  // Steps only get finer towards the end, so the step at any time is the shortest so far.
  let step = Math.min(...times.slice(1, 4).map((next, index) => next - times[index]!));
  const distance = ({ since, until }: Run): number => Math.max(0, since - time, time - until);
  let nearest: Run | null = null;
  let open: Run | null = null;
  for (const [index, now] of times.entries()) {
    if (open && now - open.until > 1.5 * step) open = null;
    step = Math.min(step, now - (times[index - 1] ?? -Infinity));
    if (!holds(values[index]!, now)) open = null;
    else {
      open ??= { first: index, last: index, since: now, until: now };
      Object.assign(open, { last: index, until: now });
      if (!nearest || distance(open) < distance(nearest)) nearest = open;
    }
  }
  return nearest;
}

/** Running sums, from which the least-squares line through any stretch follows at once. */
function lineFitter({ times, values }: Points): (from: number, to: number) => { slope: number; error: number } {
  const sums = [[0, 0, 0, 0, 0]];
  times.forEach((time, index) => {
    const [x, y] = [(time - times[0]!) / 1000, values[index]! - values[0]!];
    sums.push([x, y, x * x, x * y, y * y].map((term, kind) => sums[index]![kind]! + term));
  });
  return (from, to) => {
    const [x, y, xx, xy, yy] = sums[to]!.map((sum, kind) => sum - sums[from]![kind]!) as [
      number,
      number,
      number,
      number,
      number,
    ];
    const count = to - from;
    const [spread, joint] = [xx - (x * x) / count, xy - (x * y) / count];
    const slope = spread > 0 ? joint / spread : 0;
    return { slope, error: Math.max(0, yy - (y * y) / count - slope * joint) };
  };
}

/** Per second. */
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
  let [split, least] = [0, CLEAR_BEND * fit(0, times.length).error];
  // Rounding alone bends a straight line by about this much.
  if (!(least > 1e-9 * (values.at(-1)! - values[0]!) ** 2)) return null;
  for (let index = SHORTEST_LINE - 1; index <= times.length - SHORTEST_LINE; index++) {
    const error = fit(0, index + 1).error + fit(index, times.length).error;
    if (error < least) [split, least] = [index, error];
  }
  if (!split) return null;
  const later = lastBend({ times: times.slice(split), values: values.slice(split) });
  const [before, after] = [fit(0, split + 1).slope, fit(split, times.length).slope];
  const differs = Math.abs(after - before) >= Math.max(Math.abs(before), Math.abs(after)) / 2;
  return later ?? (differs ? { time: times[split]!, before, after } : null);
}
