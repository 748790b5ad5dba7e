import type { AnyInput } from './telemetry';

export const MINUTE = 60_000;

/** The time at which the trouble is known to have been present. It may have begun any time before. */
export interface Window {
  from: number;
  to: number;
  /** How long before `from` the trouble may already have been over. */
  grace: number;
  /** An alert fired at `from`. */
  isOfAlert?: boolean;
}

/** An alert fires while its condition holds, give or take one evaluation. A person comes to ask some minutes later. */
const ALERT_GRACE = MINUTE;
const QUESTION_GRACE = 10 * MINUTE;
/** What begins after the alert did not set it off. It keeps some weight, as faults spread and rollouts go on. */
const LATE_WEIGHT = 0.4;
/** A baseline is fully trusted if it covers this share of the data before the alert. */
const SOUND_BASELINE = 0.4;

export function windowOf({ alert, noticedAt, until }: AnyInput): Window {
  const grace = alert || until !== null ? ALERT_GRACE : QUESTION_GRACE;
  return { from: noticedAt, to: Math.max(noticedAt, until ?? noticedAt), grace, isOfAlert: Boolean(alert) };
}

/** From 0 to 1: how much a sample at this time says about the trouble. `step` is the time that one sample covers. */
export function timeliness({ from, to, grace }: Window, time: number, step = 0): number {
  if (time < from - step) return Math.exp(-(((from - step - time) / grace) ** 2));
  const late = Math.max(0, time - to - step) / (ALERT_GRACE + step);
  return LATE_WEIGHT / (1 + late / 20) + (1 - LATE_WEIGHT) / (1 + late ** 2);
}

/**
 * From 0 to 1: how far the baseline can be trusted. If all but the first few samples look abnormal, it is more likely
 * that those few were unusual.
 */
export function baselineQuality(baseline: number, beforeAlert: number): number {
  return Math.min(1, baseline / (SOUND_BASELINE * Math.max(1, beforeAlert))) ** 2;
}
