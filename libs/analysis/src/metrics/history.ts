import { entryOf } from '../collections';
import { countUpTo, median } from '../statistics';
import { type Points, type Signal, stepOf } from './signals';

/** A signal's samples, after `borrowed` samples that stand in for its past. */
export interface Lineage extends Points {
  signal: Signal;
  borrowed: number;
  /** How many series of its group there are at a time, on average. */
  replicas: number;
}

/** Replicas are scraped at different moments, and one sample may be missing. */
const LATE_STEPS = 2;

/** What a typical replica showed at each step. */
function typicalOf(replicas: Signal[], first: number, step: number): Points {
  const slots = new Map<number, number[]>();
  for (const { times, values } of replicas) {
    for (let index = 0; index < times.length; index++) {
      entryOf(slots, Math.round((times[index]! - first) / step), (): number[] => []).push(values[index]!);
    }
  }
  const order = [...slots.keys()].sort((a, b) => a - b);
  return { times: order.map((slot) => first + slot * step), values: order.map((slot) => median(slots.get(slot)!)) };
}

/**
 * Gives a past to the series of one group that began late. A new pod is compared with the pods before it, and a count
 * of failures, which Prometheus creates at the first failure, with zero.
 */
export function withHistory(group: Signal[], dataStart: number): Lineage[] {
  const first = group.reduce((earliest, { times }) => Math.min(earliest, times[0]!), Infinity);
  const longest = group.reduce((a, b) => (b.times.length > a.times.length ? b : a)).times;
  const step = stepOf(longest);
  const replicas = group.reduce((sum, { times }) => sum + times.length, 0) / longest.length;
  const { family, inverted } = group[0]!.role;
  const countsFailures = !inverted && (family === 'errors' || family === 'down');
  let past: Points | undefined;
  const pastOf = (): Points => {
    const typical = typicalOf(group, first, step);
    const length = countsFailures ? Math.min(typical.times.length + 60, Math.floor((first - dataStart) / step)) : 0;
    const before = Array.from(
      { length: length > LATE_STEPS ? length : 0 },
      (_, index) => first - (length - index) * step,
    );
    return { times: [...before, ...typical.times], values: [...before.map(() => 0), ...typical.values] };
  };

  return group.map((signal) => {
    const { times, values } = signal;
    const late = step > 0 && times[0]! - (countsFailures ? dataStart : first) > LATE_STEPS * step;
    if (!late) return { signal, times, values, borrowed: 0, replicas };
    past ??= pastOf();
    const borrowed = countUpTo(past.times, times[0]! - step / 2);
    return {
      signal,
      times: past.times.slice(0, borrowed).concat(times),
      values: past.values.slice(0, borrowed).concat(values),
      borrowed,
      replicas,
    };
  });
}
