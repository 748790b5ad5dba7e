import { cellAt } from '../collections';
import { clamp } from '../statistics';
import { findShareChange, type ShareChange } from './shares';
import type { Timeline } from './timeline';

/** Something that a request may or may not do: run a step, or write a log line. */
export interface Branch {
  /** Per bin, how many did. */
  hits: Float64Array;
}

export interface BranchChange<Kind extends Branch> {
  branch: Kind;
  change: ShareChange;
  severity: number;
}

/** A skipped step proves less than a failed request does. */
const LOSS_WEIGHT = 0.8;
/** Something new that is no error is as often a rare request as a fault. */
const NOVELTY_WEIGHT = 0.3;
/** The weight of a lost branch when requests only moved to another common branch. */
const MIX_WEIGHT = 0.25;
/** A branch is common if this share of requests took it. */
const FAMILIAR = 0.05;

function shareIn(hits: Float64Array, trials: Float64Array, from: number, to: number): number {
  let taken = 0;
  let tried = 0;
  for (let bin = from; bin < to; bin++) {
    taken += cellAt(hits, bin);
    tried += cellAt(trials, bin);
  }
  return taken / tried;
}

/** From 0 to 1: how much of a loss another familiar branch took up, as when the mix of requests changes. */
function takenUp({ start, end, before, after }: ShareChange, others: Branch[], trials: Float64Array): number {
  let gained = 0;
  for (const { hits } of others) {
    const was = shareIn(hits, trials, 0, start);
    if (was >= FAMILIAR) gained = Math.max(gained, shareIn(hits, trials, start, end) - was);
  }
  return clamp(gained / (before.share - after.share));
}

/** The branches that are taken less than they were. The more surely one was taken, the more its loss means. */
export function lostBranches<Kind extends Branch>(
  branches: Kind[],
  trials: Float64Array,
  timeline: Timeline,
): BranchChange<Kind>[] {
  return branches.flatMap((branch) => {
    const change = findShareChange(timeline, branch.hits, trials, -1);
    if (!change) return [];
    const { before, after } = change;
    const lost = (1 - after.share / before.share) * Math.sqrt(before.share);
    return [
      { branch, change, severity: LOSS_WEIGHT * lost * (1 - (1 - MIX_WEIGHT) * takenUp(change, branches, trials)) },
    ];
  });
}

export function newBranches<Kind extends Branch>(
  branches: Kind[],
  trials: Float64Array,
  timeline: Timeline,
): BranchChange<Kind>[] {
  const firstTried = trials.findIndex(Boolean);
  return branches.flatMap((branch) => {
    const change = branch.hits[firstTried] ? null : findShareChange(timeline, branch.hits, trials, 1);
    return change && !change.before.hits
      ? [{ branch, change, severity: NOVELTY_WEIGHT * Math.sqrt(change.after.share) }]
      : [];
  });
}
