import { cellAt, itemAt } from '../collections';
import { countUpTo } from '../statistics';
import { baselineQuality, MINUTE, timeliness, type Window } from '../window';

/**
 * Spans and log lines are counted in bins, so that finding an onset costs the same for a million as for a thousand.
 * Bins widen with their distance from the alert: a second matters just before it, and not an hour before.
 */
export interface Timeline {
  /** Where each bin starts, and then where the last one ends. */
  edges: number[];
  bins: number;
  /** For each bin, how well a change that starts there could be the trouble. */
  fit: number[];
  /** The bins at which a range may end. */
  ends: number[];
  noticedAt: number;
}

const NARROWEST_BIN = 4000;
const BIN_WIDTH_SHARE = 0.12;
const BINS_IN_A_RANGE = 24;
/** The trouble may be over this long after it was noticed, while the data goes on. */
const RECOVERIES = [MINUTE, 4 * MINUTE, 15 * MINUTE];
/** A range that ends early has more freedom to fit noise, so its score is multiplied by this. */
const RECOVERY_PENALTY = 0.7;

function distances(limit: number): number[] {
  const found: number[] = [];
  for (let distance = 0; distance <= limit;)
    found.push((distance += Math.max(NARROWEST_BIN, distance * BIN_WIDTH_SHARE)));
  return found;
}

export function timelineOf(window: Window, first: number, last: number): Timeline {
  const { from, to } = window;
  const inside =
    to > from ? Array.from({ length: BINS_IN_A_RANGE }, (_, bin) => from + ((to - from) * bin) / BINS_IN_A_RANGE) : [];
  const edges = [
    ...distances(from - first)
      .map((distance) => from - distance)
      .reverse(),
    ...inside,
    to,
    ...distances(last - to).map((distance) => Math.min(last + 1, to + distance)),
  ];
  const bins = edges.length - 1;
  const recoveries = RECOVERIES.map((after) => countUpTo(edges, to + after)).filter((bin) => bin < bins);
  const inRange = inside.map((edge) => countUpTo(edges, edge)).filter((_, bin) => bin % 4 === 3);
  const fit = edges.map((edge) => timeliness(window, Math.max(from, edge)));
  return { edges, bins, fit, ends: [bins, ...recoveries, ...inRange], noticedAt: from };
}

export const binOf = ({ edges }: Timeline, time: number): number => countUpTo(edges, time) - 1;

/** Totals up to each bin, so that any stretch is one subtraction. Bins may be `stride` apart, from `first`. */
export function cumulative(perBin: Float64Array, first = 0, stride = 1): number[] {
  const totals = [0];
  for (let at = first, total = 0; at < perBin.length; at += stride) totals.push((total += cellAt(perBin, at)));
  return totals;
}

/** Reads one of the totals that `cumulative` made. Like `cellAt`, it is separate from `itemAt` for speed. */
export const totalAt = (totals: number[], bin: number): number => totals[bin] ?? itemAt(totals, bin);

export interface BinRange {
  start: number;
  end: number;
  lastNormal: number;
  onset: number;
  /** From 0 to 1: how well its time fits the alert's. */
  plausibility: number;
}

/**
 * Finds the range of bins that differs most from all the bins before it. `observed` holds the cumulative number of
 * observations.
 */
export function bestRange(
  { edges, bins, fit, ends, noticedAt }: Timeline,
  observed: number[],
  score: (start: number, end: number) => number,
): BinRange | null {
  let found: BinRange | null = null;
  let top = 0;
  const first = itemAt(edges, countUpTo(observed, 0) - 1);
  for (let start = 0, previous = -1; start < bins; start++) {
    if (observed[start + 1] === observed[start]) continue;
    // A rare operation shows a change only when it next runs, so the change is dated from the run before.
    const plausibility =
      previous < 0 ? 0 : itemAt(fit, previous + 1) * baselineQuality(itemAt(edges, start) - first, noticedAt - first);
    for (const end of ends) {
      const value =
        end > start && plausibility ? score(start, end) * plausibility * (end === bins ? 1 : RECOVERY_PENALTY) : 0;
      if (!(value > top)) continue;
      top = value;
      found = { start, end, lastNormal: itemAt(edges, previous), onset: itemAt(edges, start), plausibility };
    }
    previous = start;
  }
  return found;
}
