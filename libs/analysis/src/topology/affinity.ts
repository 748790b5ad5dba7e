import { valueAt } from '../states/curves';
import { median } from '../statistics';
import type { Points } from '../telemetry';

export type Affinity = 'follows' | 'ignores' | 'unknown';

/** At steady load correlation proves nothing, so only samples this far from the usual load are compared. */
const LARGE_RISE = 1.6;
const LARGE_FALL = 0.55;
const FEWEST_SAMPLES = 3;
/** A store has other clients too, so it need only move by this share of what the service did. */
const MOVES_ALONG = 0.25;
/** Under this many requests a second, chance alone doubles and halves a rate. */
const LEAST_RATE = 2;

/** Whether the throughput of something moved with a service's through large changes of load, in the incident or before. */
export function affinityOf(load: Points | undefined, throughput: Points | undefined): Affinity {
  if (!load || !throughput) return 'unknown';
  const usualLoad = median(load.values);
  const usualThroughput = median(throughput.values);
  if (usualLoad < LEAST_RATE) return 'unknown';
  // The first samples of a rate are low for everything that has just been started.
  const pairs = load.times.slice(3).flatMap((time, index) => {
    const factor = (load.values[index + 3] ?? 0) / usualLoad;
    const theirs = valueAt(throughput, time);
    const isLarge = factor >= LARGE_RISE || factor <= LARGE_FALL;
    return isLarge && theirs !== undefined
      ? [{ ours: factor - 1, theirs: theirs / Math.max(usualThroughput, 0.1) - 1 }]
      : [];
  });
  if (pairs.length < FEWEST_SAMPLES) return 'unknown';
  const along = pairs.filter(({ ours, theirs }) => theirs / Math.min(ours, 2) >= MOVES_ALONG).length / pairs.length;
  if (along >= 0.6) return 'follows';
  // A service's load also falls for faults of its own, so only a rise that goes unfelt speaks against an edge.
  const rises = pairs.filter(({ ours }) => ours > 0);
  const felt = rises.filter(({ ours, theirs }) => theirs / Math.min(ours, 2) >= MOVES_ALONG).length;
  if (rises.length >= FEWEST_SAMPLES)
    return felt >= 0.6 * rises.length ? 'follows' : felt <= 0.3 * rises.length ? 'ignores' : 'unknown';
  return along <= 0.2 ? 'ignores' : 'unknown';
}
