import { cellAt } from '../collections';
import { ERROR_FLOOR_RATIO } from '../metrics/scales';
import { clamp } from '../statistics';
import { bestRange, type BinRange, cumulative, type Timeline, totalAt } from './timeline';

export interface Count {
  hits: number;
  trials: number;
  share: number;
}

/** A change in how often something happens, out of the times that it could. */
export interface ShareChange extends BinRange {
  before: Count;
  after: Count;
  certainty: number;
  /** The logarithm of the factor by which the share grew. */
  effect: number;
}

/**
 * Counts have no heavy tails once their clustering is allowed for, so they need fewer deviations than a metric to be
 * certain.
 */
const certaintyOf = (deviations: number): number => clamp((deviations - 2.5) / 2.5);

function logLikelihood(hits: number, trials: number): number {
  if (hits <= 0 || hits >= trials) return 0;
  return hits * Math.log(hits / trials) + (trials - hits) * Math.log(1 - hits / trials);
}

/** Requests come in bursts of one kind, so shares vary more between bins than chance would have it: by this factor. */
function dispersion(
  hits: Float64Array,
  trials: Float64Array,
  { start, end }: BinRange,
  shares: [number, number],
): number {
  let deviance = 0;
  let freedom = 0;
  for (let bin = 0; bin < end; bin++) {
    const share = shares[bin < start ? 0 : 1];
    if (!trials[bin] || share === 0 || share === 1) continue;
    const hit = cellAt(hits, bin);
    const tried = cellAt(trials, bin);
    const expected = hit * Math.log(share) + (tried - hit) * Math.log(1 - share);
    deviance += 2 * (logLikelihood(hit, tried) - expected);
    freedom++;
  }
  return freedom > 2 ? Math.max(1, deviance / (freedom - 1)) : 1;
}

/** Most things happen every time or never, and need no test. */
function varies(hits: Float64Array, trials: Float64Array): boolean {
  let hit = 0;
  let tried = 0;
  for (let bin = 0; bin < hits.length; bin++) {
    hit += cellAt(hits, bin);
    tried += cellAt(trials, bin);
  }
  return hit !== 0 && hit !== tried;
}

/** A likelihood-ratio test for a rise (1) or a fall (-1), at the best onset. */
export function findShareChange(
  timeline: Timeline,
  hits: Float64Array,
  trials: Float64Array,
  direction: 1 | -1,
): ShareChange | null {
  if (!varies(hits, trials)) return null;
  const hitsTo = cumulative(hits);
  const trialsTo = cumulative(trials);
  const gain = (start: number, end: number): number => {
    const hitsBefore = totalAt(hitsTo, start);
    const trialsBefore = totalAt(trialsTo, start);
    const hitsAfter = totalAt(hitsTo, end) - hitsBefore;
    const trialsAfter = totalAt(trialsTo, end) - trialsBefore;
    if (direction * (hitsAfter * trialsBefore - hitsBefore * trialsAfter) <= 0) return 0;
    const apart = logLikelihood(hitsBefore, trialsBefore) + logLikelihood(hitsAfter, trialsAfter);
    return apart - logLikelihood(totalAt(hitsTo, end), totalAt(trialsTo, end));
  };
  const range = bestRange(timeline, trialsTo, gain);
  if (!range) return null;

  const count = (from: number, to: number): Count => {
    const hits = totalAt(hitsTo, to) - totalAt(hitsTo, from);
    const trials = totalAt(trialsTo, to) - totalAt(trialsTo, from);
    return { hits, trials, share: hits / trials };
  };
  const { start, end } = range;
  const before = count(0, start);
  const after = count(start, end);
  // Something new that appears in many bins is not a single burst, however uneven it is.
  const busyBins = hits.subarray(start, end).filter(Boolean).length;
  const burst = before.hits ? Infinity : Math.max(1, after.hits / busyBins ** 2);
  const clustering = Math.min(burst, dispersion(hits, trials, range, [before.share, after.share]));
  const deviations = Math.sqrt((2 * gain(start, end)) / clustering);
  const certainty = certaintyOf(deviations) * range.plausibility;
  const effect = Math.log((after.share + ERROR_FLOOR_RATIO) / (before.share + ERROR_FLOOR_RATIO));
  return certainty > 0 ? { ...range, before, after, certainty, effect } : null;
}

export const directionOf = ({ before, after }: ShareChange): 'new' | 'gone' | 'up' | 'down' =>
  !before.hits ? 'new' : !after.hits ? 'gone' : after.share > before.share ? 'up' : 'down';
