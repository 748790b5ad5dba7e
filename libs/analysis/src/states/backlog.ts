import type { Unit } from '@inquest/contracts';
import { itemAt } from '../collections';
import { amount, moment, type Worded } from '../words/phrase';
import { say } from './words/lag';
import { quantile } from '../statistics';
import type { Points } from '../series';
import { between, lastSample } from '../curves';

/** Rates wander by less than this share without anything having changed. */
const CHANGED = 0.2;
/** A backlog has begun to build once it is this share of the way from its usual size to its present one. */
const DEPARTURE = 0.02;

export interface Flow {
  before: number;
  after: number;
}

export type Imbalance = 'moreIn' | 'lessOut' | 'both' | 'neither';

/** When a backlog left its usual size, or null if that was before the data begins. */
export function growthOnset(backlog: Points, at: number): number | null {
  const { times, values } = between(backlog, -Infinity, at);
  const early = values.slice(0, Math.max(1, values.length >> 3));
  const usual = quantile(early, 0.75);
  const last = values.findLastIndex((value) => value <= usual + DEPARTURE * (lastSample(values) - usual));
  return last >= early.length + 1 && last < values.length - 1 ? itemAt(times, last + 1) : null;
}

/** What goes out may also fall because less comes in, so it counts only if it falls behind that too. */
export function imbalanceOf(into: Flow | undefined, out: Flow | undefined): Imbalance {
  const isMore = into !== undefined && into.after > (1 + CHANGED) * into.before;
  const isLess = out !== undefined && out.after < (1 - CHANGED) * Math.min(out.before, into?.after ?? Infinity);
  return isMore ? (isLess ? 'both' : 'moreIn') : isLess ? 'lessOut' : 'neither';
}

export function flowText(what: Worded, { before, after }: Flow, unit: Unit): Worded {
  const params = { what, usual: amount(before, unit), now: amount(after, unit) };
  if (!Number.isFinite(before)) return say('flow.is', params);
  if (Math.abs(after - before) <= CHANGED * before) return say('flow.stayed', params);
  return say(after > before ? 'flow.rose' : 'flow.fell', params);
}

export const growingSince = (onset: number | null): Worded =>
  onset === null ? say('backlog.since_earlier') : say('backlog.since', { since: moment(onset) });
