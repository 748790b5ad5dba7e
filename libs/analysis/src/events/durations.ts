import { LATENCY_FLOOR_SECONDS, YARDSTICKS } from '../metrics/scales';
import { certaintyOf } from '../statistics';
import { bestEpisode, cumulative, type Episode, type Timeline } from './timeline';

const FLOOR = LATENCY_FLOOR_SECONDS * 1000;
/** Even with endless samples, healthy timings drift by about a tenth from one minute to the next. */
const DRIFT = 0.1;
/** The usual spread of single requests, on the logarithmic scale, which counts as this many samples. */
const USUAL_SPREAD = 0.5;
const PRIOR_SAMPLES = 2;

/** Per bin: the number of durations, the sums of their logarithms and of the squares of those, and their own sum. */
export class Durations {
  readonly count: Float64Array;
  readonly logs: Float64Array;
  readonly squares: Float64Array;
  readonly total: Float64Array;

  constructor(bins: number) {
    this.count = new Float64Array(bins);
    this.logs = new Float64Array(bins);
    this.squares = new Float64Array(bins);
    this.total = new Float64Array(bins);
  }

  add(bin: number, milliseconds: number): void {
    const log = Math.log(milliseconds + FLOOR);
    this.count[bin]!++;
    this.logs[bin]! += log;
    this.squares[bin]! += log * log;
    this.total[bin]! += milliseconds;
  }

  static merge(parts: Durations[]): Durations {
    if (parts.length === 1) return parts[0]!;
    const merged = new Durations(parts[0]!.count.length);
    for (const field of ['count', 'logs', 'squares', 'total'] as const) {
      for (const part of parts) part[field].forEach((value, bin) => (merged[field][bin]! += value));
    }
    return merged;
  }
}

export interface Slowdown extends Episode {
  /** Mean milliseconds. */
  normal: number;
  now: number;
  count: number;
  effect: number;
  certainty: number;
}

/** A t-test on logarithms, at the best onset. One pod's `recent` durations are compared with the `past` of all pods. */
export function findSlowdown(timeline: Timeline, recent: Durations, past: Durations): Slowdown | null {
  const [count, logs, squares] = [cumulative(recent.count), cumulative(recent.logs), cumulative(recent.squares)];
  const [pastCount, pastLogs, pastSquares] = [cumulative(past.count), cumulative(past.logs), cumulative(past.squares)];
  const effectOf = (start: number, end: number): number =>
    (logs[end]! - logs[start]!) / (count[end]! - count[start]!) - pastLogs[start]! / pastCount[start]!;
  const deviations = (start: number, end: number, drift: number): number => {
    const effect = effectOf(start, end);
    if (!(effect > YARDSTICKS.latency.noise)) return 0;
    const before = pastCount[start]!;
    const after = count[end]! - count[start]!;
    const scatter =
      pastSquares[start]! -
      pastLogs[start]! ** 2 / before +
      squares[end]! -
      squares[start]! -
      (logs[end]! - logs[start]!) ** 2 / after;
    const variance = (scatter + PRIOR_SAMPLES * USUAL_SPREAD ** 2) / (before + after - 2 + PRIOR_SAMPLES);
    return effect / Math.sqrt(variance * (1 / before + 1 / after) + drift ** 2);
  };
  // With the drift, many samples would all fit about equally well, and the onset would be blurred.
  const episode = bestEpisode(timeline, pastCount, (start, end) => deviations(start, end, 0));
  if (!episode) return null;

  const { start, end } = episode;
  const after = count[end]! - count[start]!;
  // Slow requests in only one or two bins are a pause or a cold cache.
  const lasting = Math.min(1, (recent.count.subarray(start, end).filter(Boolean).length - 1) / 3);
  const certainty = certaintyOf(deviations(start, end, DRIFT)) * episode.plausibility * lasting;
  const total = cumulative(recent.total);
  const normal = cumulative(past.total)[start]! / pastCount[start]!;
  const now = (total[end]! - total[start]!) / after;
  const slowdown = { ...episode, normal, now, count: after, effect: effectOf(start, end), certainty };
  return certainty > 0 && now > normal ? slowdown : null;
}
