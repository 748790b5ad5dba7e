import type { Entity } from '@inquest/contracts';
import { type Anomaly, type Course, isSymptom, weightOf } from '../anomaly';
import { best, itemAt } from '../collections';
import { clamp, correlation, countUpTo } from '../statistics';
import { MINUTE } from '../window';
import type { Context } from './context';

/** An anomaly's certainty is multiplied by this if it moves quite differently from a certain symptom. */
const UNRELATED = 0.3;
/** So many samples before the symptom's onset are compared, or as many as after it. */
const MIN_LEAD = 4;
/** An anomaly that began this long before the symptom is half as likely to be its cause. */
const STALE = 30 * MINUTE;
/** Matching a certain symptom perfectly is worth this many more observations of the same shift. */
const SUPPORT = 2;
/** Errors under an alert about latency, or the reverse. They may still be the cause, by retries or timeouts. */
const BESIDE_THE_POINT = 0.6;
/** Beginning in the same sample as the symptom counts as this much likeness, whatever follows. */
const SAME_ONSET = 0.6;
/** Trouble that one request in thirty meets weighs half. */
const EXPOSURE_POWER = 0.2;

/** An anomaly in a metric, which has samples to compare. */
type Charted = Anomaly & { course: Course };

const isCharted = (anomaly: Anomaly): anomaly is Charted => anomaly.course !== undefined;

/** Squared correlation of a course with the symptom's, around the symptom's onset. */
function likeness(symptom: Course, onset: number, other: Course): number {
  const start = countUpTo(symptom.times, onset - 1);
  const from = Math.max(0, start - Math.max(MIN_LEAD, symptom.times.length - start));
  const ours: number[] = [];
  const theirs: number[] = [];
  for (let index = from; index < symptom.times.length; index++) {
    const time = itemAt(symptom.times, index);
    const halfStep = Math.abs(time - (symptom.times[index - 1] ?? itemAt(symptom.times, index + 1))) / 2;
    const match = countUpTo(other.times, time + halfStep) - 1;
    if (match < 0 || time - itemAt(other.times, match) > 4 * halfStep) continue;
    ours.push(itemAt(symptom.values, index));
    theirs.push(itemAt(other.values, match));
  }
  return ours.length < 3 ? 1 : Math.max(0, correlation(ours, theirs) ?? 0) ** 2;
}

/** The share of the symptom's time, since both began, that an anomaly lasted. */
function endurance(symptom: Charted, { course: theirs, onset }: Charted): number {
  const ours = symptom.course;
  if (theirs.end === theirs.times.length) return 1;
  const from = Math.max(symptom.onset, onset);
  return clamp((itemAt(theirs.times, theirs.end) - from) / Math.max(1, itemAt(ours.times, ours.end - 1) - from));
}

/** What the alerting service's own requests show or, if they are not measured, the calls that it makes. */
function symptomOf(anomalies: Anomaly[], subject: Entity): Charted | undefined {
  const measured = anomalies.filter(isCharted).filter(isSymptom);
  const own = measured.filter(({ entity }) => entity === subject);
  return best(
    own.length ? own : measured.filter(({ client }) => client === subject),
    (anomaly) => anomaly.certainty * weightOf(anomaly),
  );
}

/**
 * Adjusts an anomaly's certainty by how well it matches the symptom. A resource only has to last as long as the
 * symptom, because a leak builds up before anyone notices.
 */
function certaintyBeside(symptom: Charted, anomaly: Charted): number {
  const doubt = (fit: number): number => (1 - UNRELATED) * symptom.certainty * (1 - fit);
  if (['cpu', 'memory', 'saturation', 'down'].includes(anomaly.category)) {
    return anomaly.certainty * (1 - doubt(endurance(symptom, anomaly)));
  }
  const together = anomaly.lastNormal < symptom.onset && symptom.lastNormal < anomaly.onset;
  const fit = Math.max(likeness(symptom.course, symptom.onset, anomaly.course), together ? SAME_ONSET : 0);
  // Keeping step with the symptom is evidence of its own that a shift is no noise.
  const support = anomaly.entity === symptom.entity ? 0 : SUPPORT * symptom.certainty * fit ** 2;
  return (1 - clamp(1 - anomaly.certainty) ** (1 + support)) * (1 - doubt(fit));
}

/**
 * Lowers the weight of shifts that look unrelated: they move differently from the symptom, began long before it, or are
 * where few requests go.
 */
export function weighBySymptom(anomalies: Anomaly[], { subject, complaint, traffic, window }: Context): Anomaly[] {
  if (!subject) return anomalies;
  const isRelevant = (anomaly: Anomaly): boolean => !complaint || !isSymptom(anomaly) || anomaly.category === complaint;
  const symptom = symptomOf(anomalies.filter(isRelevant), subject) ?? symptomOf(anomalies, subject);
  const began = Math.min(window.from, symptom?.lastNormal ?? Infinity);
  return anomalies.map((anomaly) => {
    if (!isCharted(anomaly)) return anomaly;
    const age = anomaly.category === 'memory' ? 0 : Math.max(0, began - anomaly.onset);
    const exposure = isSymptom(anomaly) ? Math.min(1, traffic.fanOut(subject, anomaly.entity) ?? 1) : 1;
    return {
      ...anomaly,
      certainty: (symptom ? certaintyBeside(symptom, anomaly) : anomaly.certainty) / (1 + age / STALE),
      severity: anomaly.severity * exposure ** EXPOSURE_POWER * (isRelevant(anomaly) ? 1 : BESIDE_THE_POINT),
    };
  });
}
