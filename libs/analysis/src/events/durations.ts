import { addTo, cellAt, itemAt } from '../collections';
import { LATENCY_FLOOR_SECONDS, CALIBRATIONS } from '../metrics/scales';
import { certaintyOf } from '../statistics';
import { bestRange, type BinRange, cumulative, type Timeline, totalAt } from './timeline';

const FLOOR = LATENCY_FLOOR_SECONDS * 1000;
/** Even with endless samples, healthy timings drift by about a tenth from one minute to the next. */
const DRIFT = 0.1;
/** The prior for the variance: the usual spread of log durations, weighted as `PRIOR_SAMPLES` samples. */
const USUAL_SPREAD = 0.5;
const PRIOR_SAMPLES = 2;

/** What is summed for each bin, side by side: the count, the logarithms, their squares, and the milliseconds. */
const COUNT = 0;
const LOGS = 1;
const SQUARES = 2;
const TOTAL = 3;
const SUMS = 4;

export class Durations {
  readonly sums: Float64Array;

  constructor(readonly bins: number) {
    this.sums = new Float64Array(SUMS * bins);
  }

  add(bin: number, milliseconds: number): void {
    const { sums } = this;
    const at = SUMS * bin;
    const log = Math.log(milliseconds + FLOOR);
    addTo(sums, at + COUNT, 1);
    addTo(sums, at + LOGS, log);
    addTo(sums, at + SQUARES, log * log);
    addTo(sums, at + TOTAL, milliseconds);
  }

  /** Lists the bins that hold at least one duration. */
  busyBins(): number[] {
    const found = [];
    for (let bin = 0; bin < this.bins; bin++) if (this.sums[SUMS * bin + COUNT]) found.push(bin);
    return found;
  }

  meanIn(bin: number): number {
    return cellAt(this.sums, SUMS * bin + TOTAL) / cellAt(this.sums, SUMS * bin + COUNT);
  }

  static merge(parts: Durations[]): Durations {
    const first = itemAt(parts, 0);
    if (parts.length === 1) return first;
    const merged = new Durations(first.bins);
    for (const { sums } of parts) for (let at = 0; at < sums.length; at++) addTo(merged.sums, at, cellAt(sums, at));
    return merged;
  }
}

/** A quick test that rules out most operations: no range of bins can have risen more than its worst bin did. */
function everRose({ sums: recent }: Durations, { sums: past }: Durations): boolean {
  let lowest = Infinity;
  for (let at = 0; at < recent.length; at += SUMS) {
    if (!past[at + COUNT]) continue;
    if (cellAt(recent, at + LOGS) / cellAt(recent, at + COUNT) - lowest > CALIBRATIONS.latency.noise) return true;
    lowest = Math.min(lowest, cellAt(past, at + LOGS) / cellAt(past, at + COUNT));
  }
  return false;
}

function totalsOf({ sums }: Durations): Record<'count' | 'logs' | 'squares', number[]> {
  return {
    count: cumulative(sums, COUNT, SUMS),
    logs: cumulative(sums, LOGS, SUMS),
    squares: cumulative(sums, SQUARES, SUMS),
  };
}

export interface Slowdown extends BinRange {
  /** Mean milliseconds. */
  normal: number;
  now: number;
  count: number;
  effect: number;
  certainty: number;
}

/** A t-test on logarithms, at the best onset. One pod's `recent` durations are compared with the `past` of all pods. */
export function findSlowdown(timeline: Timeline, recent: Durations, past: Durations): Slowdown | null {
  if (!everRose(recent, past)) return null;
  const totals = totalsOf(recent);
  const { count, logs, squares } = totals;
  const { count: pastCount, logs: pastLogs, squares: pastSquares } = recent === past ? totals : totalsOf(past);
  const effectOf = (start: number, end: number): number =>
    (totalAt(logs, end) - totalAt(logs, start)) / (totalAt(count, end) - totalAt(count, start)) -
    totalAt(pastLogs, start) / totalAt(pastCount, start);
  const deviations = (start: number, end: number, drift: number): number => {
    const effect = effectOf(start, end);
    if (!(effect > CALIBRATIONS.latency.noise)) return 0;
    const before = totalAt(pastCount, start);
    const after = totalAt(count, end) - totalAt(count, start);
    const scatter =
      totalAt(pastSquares, start) -
      totalAt(pastLogs, start) ** 2 / before +
      totalAt(squares, end) -
      totalAt(squares, start) -
      (totalAt(logs, end) - totalAt(logs, start)) ** 2 / after;
    const variance = (scatter + PRIOR_SAMPLES * USUAL_SPREAD ** 2) / (before + after - 2 + PRIOR_SAMPLES);
    return effect / Math.sqrt(variance * (1 / before + 1 / after) + drift ** 2);
  };
  // The onset is searched without `DRIFT`. With it, many start times would fit about equally well.
  const range = bestRange(timeline, pastCount, (start, end) => deviations(start, end, 0));
  if (!range) return null;

  const { start, end } = range;
  const after = totalAt(count, end) - totalAt(count, start);
  // Slow requests in only one or two bins are a pause or a cold cache.
  const lasting = Math.min(1, (recent.busyBins().filter((bin) => bin >= start && bin < end).length - 1) / 3);
  const certainty = certaintyOf(deviations(start, end, DRIFT)) * range.plausibility * lasting;
  if (!(certainty > 0)) return null;
  const total = cumulative(recent.sums, TOTAL, SUMS);
  const normal = totalAt(cumulative(past.sums, TOTAL, SUMS), start) / totalAt(pastCount, start);
  const now = (totalAt(total, end) - totalAt(total, start)) / after;
  return now > normal ? { ...range, normal, now, count: after, effect: effectOf(start, end), certainty } : null;
}
