import { entryOf, getOrThrow, itemAt, type NonEmpty } from '../collections';
import { firstSample } from '../curves';
import { countUpTo, median } from '../statistics';
import type { Points } from '../series';
import { type Signal, stepOf } from './signals';

/** A signal's samples, after `borrowed` samples that stand in for its past. */
export interface SignalHistory extends Points {
  signal: Signal;
  borrowed: number;
  /** How many series of its group there are at a time, on average. */
  replicas: number;
}

/** Replicas are scraped at different moments, and one sample may be missing. */
const LATE_STEPS = 2;
/** A count of failures is given at most this many more zeros for its past than it has samples. */
const ZEROS = 60;

/** What a typical replica showed at each step before `until`. */
function typicalOf(replicas: Signal[], first: number, step: number, until: number): Points {
  const slots = new Map<number, number[]>();
  for (const { times, values } of replicas) {
    for (let index = 0, end = countUpTo(times, until); index < end; index++) {
      const slot = Math.round((itemAt(times, index) - first) / step);
      entryOf(slots, slot, () => []).push(itemAt(values, index));
    }
  }
  const order = [...slots.keys()].sort((a, b) => a - b);
  return {
    times: order.map((slot) => first + slot * step),
    values: order.map((slot) => median(getOrThrow(slots, slot))),
  };
}

/**
 * Gives a baseline to the series of one group that began late. A new pod is compared with the pods before it. A count
 * of failures, which Prometheus creates at the first failure, is compared with zero.
 */
export function withHistory(group: NonEmpty<Signal>, dataStart: number): SignalHistory[] {
  let first = Infinity;
  let latest = -Infinity;
  let samples = 0;
  let longest = group[0].times;
  for (const { times } of group) {
    first = Math.min(first, firstSample(times));
    latest = Math.max(latest, firstSample(times));
    samples += times.length;
    if (times.length > longest.length) longest = times;
  }
  const step = stepOf(longest);
  const replicas = samples / longest.length;
  const { category, inverted } = group[0].role;
  const countsFailures = !inverted && (category === 'errors' || category === 'down');
  let past: Points | undefined;
  const pastOf = (): Points => {
    const typical = typicalOf(group, first, step, latest);
    const length = countsFailures ? Math.min(longest.length + ZEROS, Math.floor((first - dataStart) / step)) : 0;
    if (length <= LATE_STEPS) return typical;
    const zeros = new Array<number>(length).fill(0);
    const before = zeros.map((_, index) => first - (length - index) * step);
    return { times: before.concat(typical.times), values: zeros.concat(typical.values) };
  };

  return group.map((signal) => {
    const { times, values } = signal;
    const late = step > 0 && firstSample(times) - (countsFailures ? dataStart : first) > LATE_STEPS * step;
    if (!late) return { signal, times, values, borrowed: 0, replicas };
    past ??= pastOf();
    const borrowed = countUpTo(past.times, firstSample(times) - step / 2);
    return {
      signal,
      times: past.times.slice(0, borrowed).concat(times),
      values: past.values.slice(0, borrowed).concat(values),
      borrowed,
      replicas,
    };
  });
}
