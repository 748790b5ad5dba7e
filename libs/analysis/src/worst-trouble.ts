import { type Anomaly, isPerRequest, isSymptom, weightOf } from './anomaly';
import { best } from './collections';
import { investigate, type Investigation } from './investigate';
import { stepOf } from './metrics/signals';
import { BELIEVED, isInWindow, isPlainlyWorse } from './symptom/trouble';
import type { AnyInput } from './telemetry';
import { MINUTE, type Window, windowOf } from './window';

/** The beginning of some trouble: it began after `from` and by `onset`, and was there until `to` at least. */
export interface TroubleStart {
  from: number;
  onset: number;
  to: number;
  /** It is still there when the data ends. */
  ongoing: boolean;
}

/** A cause shows as its trouble begins. What comes much later is aftermath. */
export const BEGINNING = 15 * MINUTE;
/** Trouble has let up when it has fallen to this share of its height. */
const MAX_DIP = 1 / 3;

/** Where only the beginning is known, just the first samples are sure to be of this trouble and not of a later one. */
const firstSamples = (from: number, onset: number): Omit<TroubleStart, 'ongoing'> => ({
  from,
  onset,
  to: onset + Math.min(BEGINNING, Math.max(MINUTE, 3 * (onset - from))),
});

/** An anomaly continues across dips, so it may include later faults. Its first trouble ends at the first dip. */
function troubleStartOf({ lastNormal, onset, course }: Anomaly): TroubleStart {
  if (!course) return { ...firstSamples(lastNormal, onset), ongoing: true };
  const troubleStart = { from: lastNormal, onset, to: onset + BEGINNING, ongoing: true };
  const { times, values } = course;
  const start = times.findIndex((time) => time >= onset);
  const normal = values[start - 1] ?? 0;
  let height = 0;
  for (let index = start; index < times.length; index++) {
    const rise = (values[index] ?? normal) - normal;
    if (rise < MAX_DIP * height)
      return { ...troubleStart, to: Math.min(troubleStart.to, times[index - 1] ?? onset), ongoing: false };
    height = Math.max(height, rise);
  }
  return troubleStart;
}

/** What users felt in the range, of the kind that was asked about if there is any. */
export function feltIn({ anomalies, own, complaint, topic }: Investigation['observations'], window: Window): Anomaly[] {
  if (topic instanceof RegExp) return [];
  const felt = anomalies.filter(
    (anomaly) =>
      (isPerRequest(anomaly) ? isSymptom(anomaly) && isPlainlyWorse(anomaly) : anomaly.category === 'down') &&
      !anomaly.warmingUp &&
      anomaly.certainty >= BELIEVED &&
      (!own.length || own.includes(anomaly.entity)) &&
      isInWindow(anomaly, window),
  );
  const asked = felt.filter(({ category }) => category === complaint);
  return asked.length ? asked : felt;
}

/** When, in a long range, what was asked about was at its worst. Null if nothing in the range is wrong. */
export function findWorstTrouble(input: AnyInput): TroubleStart | null {
  const { observations, judgements } = investigate(input);
  const window = windowOf(input);
  const worst = best(feltIn(observations, window), weightOf);
  if (worst) return troubleStartOf(worst);
  // A full disk or a leak may hurt no request, and is dated by its own check.
  const since = judgements[0]?.cause.since;
  if (!since || since <= window.from || since >= window.to) return null;
  const step = stepOf(observations.signals[0]?.times ?? []);
  return { ...firstSamples(since - step, since), ongoing: false };
}
