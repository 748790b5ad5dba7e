import { valueAt } from '../curves';
import { correlation, median, quantile } from '../statistics';
import type { Points } from '../series';

export type Affinity = 'follows' | 'ignores' | 'unknown';

/** A service's load and something else's throughput at one time, each as a multiple of its usual level. */
interface Pair {
  ours: number;
  theirs: number;
}

const LARGE_RISE = 1.6;
const LARGE_FALL = 0.55;
/**
 * A change must also exceed this many requests per second, times the square root of the usual rate. Smaller changes
 * happen by chance.
 */
const BEYOND_CHANCE = 1.5;
const FEWEST_SAMPLES = 3;
/** A store has other clients too, so it need only move by this share of what the service did. */
const MOVES_ALONG = 0.25;
/** Rates overlap for this many samples, so changes are taken over as many. */
const OVERLAP = 3;
/**
 * Ripples are small, quick changes in the load. They count only if they are this large, last this many samples, and
 * match the throughput's this well.
 */
const LEAST_RIPPLE = 0.04;
const FEWEST_RIPPLES = 30;
const IN_STEP = 0.55;

const movesAlong = ({ ours, theirs }: Pair): boolean => (theirs - 1) / Math.min(ours - 1, 2) >= MOVES_ALONG;
const shareAlong = (pairs: Pair[]): number =>
  pairs.length >= FEWEST_SAMPLES ? pairs.filter(movesAlong).length / pairs.length : NaN;

/**
 * Whether small, quick changes in the load also show in the throughput. Slow changes are ignored, because everything
 * follows the daily cycle. The largest are capped, because a stalled host moves everything on it.
 */
function ripplesInStep(pairs: Pair[]): boolean {
  const changesOf = (side: keyof Pair): number[] =>
    pairs.slice(OVERLAP).map((pair, index) => pair[side] - (pairs[index]?.[side] ?? 0));
  const [ours = [], theirs = []] = [changesOf('ours'), changesOf('theirs')].map((changes) => {
    const limit = quantile(changes.map(Math.abs), 0.6);
    return changes.map((change) => Math.max(-limit, Math.min(limit, change)));
  });
  return (
    ours.length >= FEWEST_RIPPLES &&
    median(ours.map(Math.abs)) >= LEAST_RIPPLE &&
    (correlation(ours, theirs) ?? 0) >= IN_STEP
  );
}

/** Whether the throughput of something moved with a service's load, in the incident or before. A steady load proves nothing. */
export function affinityOf(load: Points | undefined, throughput: Points | undefined): Affinity {
  if (!load || !throughput) return 'unknown';
  const usualLoad = median(load.values);
  const usualThroughput = Math.max(0.1, median(throughput.values));
  if (!usualLoad) return 'unknown';
  // The first samples of a rate are low for everything that has just been started.
  const pairs = load.times.slice(OVERLAP).flatMap((time, index): Pair[] => {
    const theirs = valueAt(throughput, time);
    return theirs === undefined
      ? []
      : [{ ours: (load.values[index + OVERLAP] ?? 0) / usualLoad, theirs: theirs / usualThroughput }];
  });
  const changes = pairs.filter(({ ours }) => Math.abs(ours - 1) * Math.sqrt(usualLoad) >= BEYOND_CHANCE);
  const rises = shareAlong(changes.filter(({ ours }) => ours >= LARGE_RISE));
  const falls = shareAlong(changes.filter(({ ours }) => ours <= LARGE_FALL));
  if (rises >= 0.6 || ripplesInStep(pairs)) return 'follows';
  // A failed request may already have used a store, so only a rise in load that the store does not show is evidence
  // against an edge. It outweighs a shared fall, because everything falls when the entry is down.
  if (rises <= 0.2) return 'ignores';
  return falls >= 0.6 ? 'follows' : 'unknown';
}
