import { type Anomaly, isPerRequest } from '../anomaly';
import { stepOf } from '../metrics/signals';
import type { Window } from '../window';
import { type AlertTimes, isPlainlyWorse } from './trouble';

/** A rate goes on showing trouble for this many samples after it has ended. */
const TAIL_STEPS = 2;

/** The last time at which a symptom was surely present. It is Infinity for one that goes on. */
function lastPresent({ course }: Anomaly): number {
  if (!course || course.end >= course.times.length) return Infinity;
  return (course.times[course.end - 1] ?? Infinity) - TAIL_STEPS * stepOf(course.times);
}

/**
 * An expression over a range goes on holding after the trouble has ended, so an alert that waits may fire when all is
 * well again. If that happened, this gives the last time at which the alerting service's requests were bad.
 */
export function endBeforeAlert(
  { onset, streaks, range, step }: AlertTimes,
  window: Window,
  symptomsIn: (window: Window) => Anomaly[],
): number | undefined {
  const firedAt = window.from;
  const heldThen = streaks.some(({ since, until }) => since <= firedAt + step && until >= firedAt - step);
  if (!window.isOfAlert || !heldThen || onset === null || onset + 2 * step >= firedAt) return undefined;
  const ends = symptomsIn({ ...window, from: firedAt - range })
    .filter((symptom) => isPerRequest(symptom) && isPlainlyWorse(symptom) && symptom.onset <= firedAt)
    .map(lastPresent)
    .filter((end) => end >= onset - range);
  const end = Math.max(onset + step, ...ends);
  return ends.length && end < firedAt - step ? end : undefined;
}
