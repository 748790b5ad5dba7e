import type { Entity } from '@inquest/contracts';
import { type Anomaly, type Course, weightOf } from '../anomaly';
import { best } from '../collections';

import { clamp, correlation, countUpTo } from '../statistics';
import { MINUTE } from '../window';
import type { Context } from './candidates';

/** What an anomaly keeps of its certainty if it moves quite unlike a certain symptom. */
const UNRELATED = 0.3;
/** So many samples before the symptom's onset are compared, or as many as after it. */
const MIN_LEAD = 4;
/** What the system lived with for this long before the symptom is half as likely to be its cause. */
const STALE = 30 * MINUTE;
/** Perfect likeness to a certain symptom is worth this many more sightings of the same shift. */
const SUPPORT = 2;
/** Errors under an alert about latency, or the reverse. They may still be the cause, by retries or timeouts. */
const BESIDE_THE_POINT = 0.6;
/** Beginning in the same sample as the symptom counts as this much likeness, whatever follows. */
const SAME_ONSET = 0.6;
/** Trouble that one request in a hundred meets weighs half. */
const EXPOSURE_POWER = 0.15;

export const isSymptom = ({ family, scope }: Anomaly): boolean =>
  (family === 'latency' || family === 'errors') && scope !== 'outbound';

/** Squared correlation of a course with the symptom's, around the symptom's onset. */
function likeness(symptom: Course, onset: number, other: Course): number {
  const start = countUpTo(symptom.times, onset - 1);
  const from = Math.max(0, start - Math.max(MIN_LEAD, symptom.times.length - start));
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let index = from; index < symptom.times.length; index++) {
    const time = symptom.times[index]!;
    const halfStep = Math.abs(time - (symptom.times[index - 1] ?? symptom.times[index + 1]!)) / 2;
    const match = countUpTo(other.times, time + halfStep) - 1;
    if (match < 0 || time - other.times[match]! > 4 * halfStep) continue;
    ours.push(symptom.values[index]!);
    theirs.push(other.values[match]!);
  }
  return ours.length < 3 ? 1 : Math.max(0, correlation(ours, theirs) ?? 0) ** 2;
}

/** The share of the symptom's time, since both began, that an anomaly lasted. */
function endurance(symptom: Anomaly, { course, onset }: Anomaly): number {
  const [ours, theirs] = [symptom.course!, course!];
  if (theirs.end === theirs.times.length) return 1;
  const from = Math.max(symptom.onset, onset);
  return clamp((theirs.times[theirs.end]! - from) / Math.max(1, ours.times[ours.end - 1]! - from));
}

/** What the alerting service's own requests show or, if they are not measured, the calls that it makes. */
function symptomOf(anomalies: Anomaly[], subject: Entity): Anomaly | undefined {
  const measured = anomalies.filter((anomaly) => anomaly.course && isSymptom(anomaly));
  const own = measured.filter(({ entity }) => entity === subject);
  return best(
    own.length ? own : measured.filter(({ client }) => client === subject),
    (anomaly) => anomaly.certainty * weightOf(anomaly),
  );
}

/**
 * Discounts what does not come and go with the symptom, which is another story, and trouble in a service that few
 * requests reach. A resource need only outlast the symptom, since a leak may build for long before anything shows.
 */
export function weighBySymptom(anomalies: Anomaly[], { subject, complaint, traffic, window }: Context): Anomaly[] {
  if (!subject) return anomalies;
  const isBeside = (anomaly: Anomaly): boolean =>
    complaint !== null && isSymptom(anomaly) && anomaly.family !== complaint;
  const symptom =
    symptomOf(
      anomalies.filter((anomaly) => !isBeside(anomaly)),
      subject,
    ) ?? symptomOf(anomalies, subject);
  const began = Math.min(window.from, symptom?.lastNormal ?? Infinity);
  const freshness = ({ family, onset }: Anomaly): number =>
    family === 'memory' ? 1 : 1 / (1 + Math.max(0, began - onset) / STALE);
  return anomalies.map((anomaly) => {
    if (!anomaly.course) return anomaly;
    const isResource = ['cpu', 'memory', 'saturation', 'down'].includes(anomaly.family);
    const fit = !symptom
      ? 1
      : isResource
        ? endurance(symptom, anomaly)
        : Math.max(
            likeness(symptom.course!, symptom.onset, anomaly.course),
            anomaly.lastNormal < symptom.onset && symptom.lastNormal < anomaly.onset ? SAME_ONSET : 0,
          );
    const doubt = (1 - UNRELATED) * (symptom?.certainty ?? 0) * (1 - fit);
    const exposure = isSymptom(anomaly)
      ? Math.min(1, traffic.fanOut(subject, anomaly.entity) ?? 1) ** EXPOSURE_POWER
      : 1;
    // Keeping step with the symptom is evidence of its own that a shift is no noise.
    const support = isResource || anomaly.entity === subject ? 0 : (symptom?.certainty ?? 0) * fit ** 2;
    const certainty = (1 - (1 - anomaly.certainty) ** (1 + SUPPORT * support)) * (1 - doubt) * freshness(anomaly);
    return {
      ...anomaly,
      certainty,
      severity: anomaly.severity * exposure * (isBeside(anomaly) ? BESIDE_THE_POINT : 1),
    };
  });
}
