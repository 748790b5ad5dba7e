import { cellAt, itemAt } from '../collections';
import { certaintyOf, countUpTo, mean, median, quantile } from '../statistics';
import { baselineQuality, timeliness, type Window } from '../window';

/** A stretch of samples, near the alert, in which a series stood above its past. */
export interface Shift {
  /** Positions of its first sample, and of the first after it. */
  start: number;
  end: number;
  /** Where it had risen halfway. On a ramp this is later than `start`. */
  risen: number;
  normal: number;
  noise: number;
  effect: number;
  certainty: number;
}

/** Standard deviations: that of a typical series, and the least that this one can have, however flat its history. */
export interface Noise {
  usual: number;
  least: number;
}

/** The usual noise of a kind of signal counts as much as this many samples, which steadies a short history. */
const PRIOR_SAMPLES = 2;
/** Neighbouring samples are not independent, so a long shift counts as no more than this many. */
const MAX_INDEPENDENT_SAMPLES = 4;
/** With fewer samples before a shift, those after it also say what is normal. */
const SHORT_HISTORY = 4;
/** A shift shorter than this would not have kept an alert's condition true. */
const BLIP = 30_000;
/** A sample is ignored if it is this many grace periods before the alert. */
const LONG_OVER = 3;
const MAD_TO_DEVIATION = 1.4826;

/** The sample that best marks trouble at the time of the alert. A lone spike counts half. */
function peakOf(
  times: number[],
  values: Float64Array,
  low: number,
  window: Window,
  step: number,
): Record<'peak' | 'height', number> {
  let peak = -1;
  let height = 0;
  let top = 0;
  for (
    let index = Math.max(1, countUpTo(times, window.from - step - LONG_OVER * window.grace));
    index < values.length;
    index++
  ) {
    const value = cellAt(values, index);
    if (value - low <= top) continue;
    const neighbour = Math.max(cellAt(values, index - 1), values[index + 1] ?? -Infinity);
    const smooth = (value + Math.min(value, neighbour)) / 2 - low;
    const score = smooth * timeliness(window, itemAt(times, index), step);
    if (score <= top) continue;
    peak = index;
    height = smooth;
    top = score;
  }
  return { peak, height };
}

/** Ends the shift where it has the most area above a threshold, so that failures that come and go are one shift. */
function endOf(values: Float64Array, peak: number, threshold: number): number {
  let end = peak + 1;
  let area = 0;
  let largest = 0;
  for (let index = end; index < values.length; index++) {
    area += cellAt(values, index) - threshold;
    if (area <= largest) continue;
    end = index + 1;
    largest = area;
  }
  return end;
}

/** Walks back over the samples above a threshold. It stops at a long gap, which may follow an earlier incident. */
function riseOf(values: Float64Array, peak: number, threshold: number, covered: number): number {
  let rise = peak;
  for (let index = peak - 1; index >= 0; index--) {
    if (cellAt(values, index) > threshold) rise = index;
    else if (rise - index > Math.min(values.length / 10, (covered + peak - rise) / 3)) break;
  }
  return rise;
}

/**
 * The larger of two estimates: the median deviation, which sees slow wandering, and the size of the steps between
 * samples, which sees rare spikes. The two largest steps are left out, since an earlier incident makes two.
 */
function noiseOf(history: Float64Array, normal: number, { usual, least }: Noise): number {
  const deviation = MAD_TO_DEVIATION * median(history.map((value) => Math.abs(value - normal)));
  let squares = 0;
  let largest = 0;
  let second = 0;
  for (let index = 1; index < history.length; index++) {
    const square = (cellAt(history, index) - cellAt(history, index - 1)) ** 2;
    squares += square;
    second = Math.max(second, Math.min(largest, square));
    largest = Math.max(largest, square);
  }
  const steps = history.length - 3;
  const variance = Math.max(deviation ** 2, steps > 0 ? (squares - largest - second) / (2 * steps) : 0);
  const samples = history.length - 1;
  const pooled = (PRIOR_SAMPLES * usual ** 2 + samples * variance) / (PRIOR_SAMPLES + samples);
  return Math.max(Math.sqrt(pooled), least);
}

/** How often the history rose above a level for at least this many samples. */
function excursions(history: Float64Array, level: number, length: number): number {
  let count = 0;
  let run = 0;
  for (let index = 0; index < history.length; index++) {
    run = cellAt(history, index) > level ? run + 1 : 0;
    if (run === length) count++;
  }
  return count;
}

/** From 0 to 1. One sample is a blip, unless it is the first of several, or the newest and may be a beginning. */
function lastingOf(length: number, raised: number, ongoing: boolean, step: number): number {
  if (ongoing) return length > 1 ? 1 : 0.55;
  return length > 1 && length * step >= BLIP ? 1 : Math.min(1, 0.4 + 0.2 * (raised - length));
}

/**
 * Works outward from the alert, so it needs no guess of the onset, and an earlier incident stays in the history.
 * `values` are on a scale where up is worse.
 */
export function findShift(
  times: number[],
  values: Float64Array,
  step: number,
  expected: Noise,
  window: Window,
): Shift | null {
  // The lower quartile is normal even if the trouble fills most of the look-back.
  const beforeAlert = Math.max(1, countUpTo(times, window.from));
  const low = quantile(values.subarray(0, beforeAlert), 0.25);
  const { peak, height } = peakOf(times, values, low, window, step);
  if (height < 2 * expected.least) return null;

  const end = endOf(values, peak, low + height / 3);
  const risen = Math.max(1, riseOf(values, peak, low + height / 2, end - peak));
  let start = risen;
  while (
    start > 1 &&
    cellAt(values, start - 1) > low + height / 8 &&
    cellAt(values, start - 1) < cellAt(values, start) + height / 16
  )
    start--;

  const before = values.subarray(0, start);
  const history = start < SHORT_HISTORY ? Float64Array.of(...before, ...values.subarray(end + 1)) : before;
  const normal = median(history);
  const effect = mean(values.subarray(risen, end)) - normal;

  const length = end - risen;
  const noise = noiseOf(history, normal, expected);
  let raised = 0;
  for (let index = risen; index < values.length; index++) if (cellAt(values, index) > normal + effect / 2) raised++;
  const deviations = (effect / noise) * Math.sqrt(Math.min(raised, MAX_INDEPENDENT_SAMPLES) / 2);
  if (!certaintyOf(deviations)) return null;
  // One earlier excursion may have been an incident. Several mean that this is normal for the series.
  const habit = excursions(history, normal + 0.75 * effect, Math.ceil(length / 2)) ** 2 / 2;
  const nearest = Math.min(Math.max(window.from, itemAt(times, start)), itemAt(times, end - 1));
  const lasting = lastingOf(length, habit ? length : raised, end === values.length, step);
  const plausibility = timeliness(window, nearest, step) * baselineQuality(risen, beforeAlert);
  const certainty = (certaintyOf(deviations) * plausibility * lasting) / (1 + habit);
  return certainty > 0 ? { start, end, risen, normal, noise, effect, certainty } : null;
}
