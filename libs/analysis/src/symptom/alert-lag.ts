import { type Anomaly, isPerRequest } from '../anomaly';
import type { Window } from '../window';
import { stepOf } from '../metrics/signals';
import { type AlertTimes, isPlainlyWorse } from './trouble';

/** A rate goes on showing trouble for this many samples after it has ended. */
const TAIL_STEPS = 2;

/** The window in which an alert's trouble may have been present, since its expression looks back over a range. */
export const lookBackOf = (window: Window, { range }: AlertTimes): Window =>
  Number.isFinite(range) ? { ...window, from: window.from - range } : window;

/**
 * An expression over a range goes on holding after the trouble has ended, so an alert that waits may fire when all is
 * well again. If that happened, this gives the last time at which the alerting service's requests were bad.
 */
export function endBeforeAlert(symptoms: Anomaly[], terms: AlertTimes, window: Window): number | undefined {
  const { onset, runs, step } = terms;
  const heldThen = runs.some(({ since, until }) => since <= window.from + step && until >= window.from - step);
  if (!window.isOfAlert || onset === null || !heldThen) return undefined;
  const ends = symptoms
    .filter((symptom) => isPerRequest(symptom) && isPlainlyWorse(symptom))
    .filter((symptom) => symptom.onset <= window.from)
    .map(({ course }) =>
      course && course.end < course.times.length
        ? (course.times[course.end - 1] ?? Infinity) - TAIL_STEPS * stepOf(course.times)
        : Infinity,
    );
  const end = Math.max(onset + step, ...ends);
  return ends.length && end < window.from - step ? end : undefined;
}
