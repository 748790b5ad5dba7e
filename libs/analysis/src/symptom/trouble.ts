import type { Check, Complaint } from '@inquest/catalogue';
import type { Entity } from '@inquest/contracts';
import { type Anomaly, weightOf, isPerRequest, isSymptom } from '../anomaly';
import { best } from '../collections';
import { type Signal, stepOf } from '../metrics/signals';
import type { SystemView } from '../system-view';
import { median } from '../statistics';
import type { Concern } from '../topology/concern';
import { MINUTE, type Window } from '../window';
import type { Downtime } from './downtime';
import type { TimeRange } from './history';

/** When the alert's own expression held. */
export interface AlertTimes {
  /** When the stretch of trouble nearest to the alert began, if that is in the data. */
  onset: number | null;
  /** Whether there was a series to compare with a threshold, and every time at which the condition held. */
  compared: boolean;
  streaks: TimeRange[];
  /** The expression's longest range, such as `[5m]`, and the time between its last samples. */
  range: number;
  step: number;
}

/** The symptom, as far as the data confirms it in the window that was asked about. */
export interface Trouble {
  /** False if the alert's expression, the service's requests and its callers all show nothing. */
  confirmed: boolean;
  /** Whether its start time comes from the alert's own expression. */
  dated: boolean;
  /** It began between these two times. */
  earliest: number;
  latest: number;
  /** It was still present at this time. */
  at: number;
  /** The time between two samples. */
  step: number;
  /** What the alert complains of, and what else the requests show. */
  complaints: Complaint[];
  alsoShown: Complaint[];
  /** Whether the service that was asked about was down in the window. */
  wasDown: boolean;
}

/** An anomaly that is likelier to be noise confirms nothing. */
export const BELIEVED = 0.5;
const SURE = 0.8;
/**
 * Events this many samples apart count as simultaneous. Two samples allow for scrapes at different times, and two
 * more for a rate, which shows a change late.
 */
const SIMULTANEOUS_STEPS = 4;
/** If the data does not show when the symptom began, it is assumed to be at most this long before the alert. */
const LONGEST_WAIT = 15 * MINUTE;
/** If an alert fired this long after its symptom began, causes are looked for at the symptom's start. */
const LONG_AFTER = 10 * MINUTE;
/** A cause that began this long before the symptom fits half as well. Slow faults, such as backlogs, get longer. */
const LEAD = MINUTE;
const SLOW_TO_HURT: Partial<Record<Check, number>> = { leak: Infinity, backlog: 5, change: 2 };
/** A cause that began this many steps after the symptom also fits half as well. */
const LATE_STEPS = 6;
/**
 * A cause that began this many steps after the alert fired did not set it off, unless its signal lags. Its timing
 * score is multiplied by `AFTERMATH`.
 */
const AFTERMATH_STEPS = 1.5;
const AFTERMATH = 0.4;

const complaintOf = ({ category }: Anomaly): Complaint => (category === 'latency' ? 'slow' : 'failing');

/** Requests count as clearly worse if latency has about doubled, or this share more of them fail. */
const PLAINLY_SLOWER = Math.log(1.9);
const PLAINLY_FAILING = 0.02;

export function isPlainlyWorse({ category, effect, excess }: Anomaly): boolean {
  return category === 'errors' && excess !== undefined ? excess >= PLAINLY_FAILING : effect >= PLAINLY_SLOWER;
}

/** Whether an anomaly was there at some time in the window, and not only before or after it. */
export function isInWindow({ onset, course }: Anomaly, { from, to, grace, isOfAlert }: Window): boolean {
  const step = course ? stepOf(course.times) : 0;
  const last = course?.times[course.end - 1] ?? Infinity;
  const isOngoing = !course || course.end >= course.times.length;
  // A rate goes on showing trouble for some steps after it has ended. Trouble that set off an alert counts however
  // soon it ends.
  const overlap = isOfAlert ? step : 3 * step;
  const needed = to > from ? Math.min(from + overlap, (from + to) / 2) : from - (grace > MINUTE ? grace : 2 * step);
  return (isOngoing || last >= needed) && onset <= to + Math.max(MINUTE, 2 * step);
}

/**
 * An alert may fire long after its symptom began. Causes are then looked for at that beginning, and what has happened
 * since is as likely to be aftermath.
 */
export function aroundOnset(window: Window, anomalies: Anomaly[], subject: Entity | undefined): Window {
  const symptoms = anomalies.filter(
    (anomaly) =>
      isSymptom(anomaly) &&
      anomaly.certainty >= BELIEVED &&
      isInWindow(anomaly, { ...window, grace: 2 * window.grace }),
  );
  const own = symptoms.filter(({ entity }) => entity === subject);
  const lead = best(own.length ? own : symptoms, weightOf);
  if (!subject || !lead?.course) return window;
  const noticeable = lead.onset + Math.max(MINUTE, stepOf(lead.course.times));
  return noticeable < window.from - LONG_AFTER ? { ...window, from: noticeable, to: noticeable } : window;
}

export function troubleOf(
  anomalies: Anomaly[],
  signals: Signal[],
  terms: AlertTimes,
  concern: Concern & SystemView & { downtime?: Downtime; freeze?: Downtime },
  hasAlert: boolean,
): Trouble {
  const { own, topic, complaint, window, graph, downtime } = concern;
  const isOwn = (entity: Entity | undefined): boolean => entity !== undefined && (!own.length || own.includes(entity));
  // An alert that cannot be evaluated is still evidence of trouble. Otherwise the requests must be clearly worse.
  const trustsAlert = hasAlert && !terms.compared;
  const serving = new Set(signals.filter(({ role }) => role.category === 'traffic').map(({ entity }) => entity));
  const hurtsUsers = (anomaly: Anomaly): boolean => {
    if (anomaly.warmingUp) return false;
    if (isPerRequest(anomaly)) return trustsAlert || isPlainlyWorse(anomaly);
    return anomaly.category === 'behaviour'
      ? trustsAlert
      : anomaly.category === 'down' && (own.length > 0 || serving.has(anomaly.entity));
  };
  const shown = anomalies.filter(
    (anomaly) =>
      hurtsUsers(anomaly) &&
      anomaly.certainty >= BELIEVED &&
      (isOwn(anomaly.entity) || isOwn(anomaly.client)) &&
      isInWindow(anomaly, window),
  );
  const ofRequests = shown.filter(isPerRequest);
  const asked = complaint && ofRequests.filter(({ category }) => category === complaint);
  const lead = best(asked?.length ? asked : ofRequests, weightOf);
  const step =
    (lead?.course && stepOf(lead.course.times)) ||
    terms.step ||
    median(signals.map(({ times }) => stepOf(times))) ||
    MINUTE;

  const crossing = terms.streaks.findLast(
    ({ since, until }) => since <= window.to + 2 * step && until >= window.from - step,
  );
  const isMeasured = signals.some(
    ({ entity, role }) => own.includes(entity) && (role.category === 'latency' || role.category === 'errors'),
  );
  // A service that skips a step gives wrong answers, which no count of errors and no timer shows.
  const hasSkipped = anomalies.some(
    ({ entity, category, certainty }) =>
      category === 'behaviour' && certainty >= SURE && own.some((one) => graph.below(one).has(entity)),
  );
  const isTakenOnTrust =
    !terms.compared && topic !== 'anything' && (!isMeasured || topic instanceof RegExp || hasSkipped);
  // A proxy carries more traffic than an alert on it measures, so only the alert's expression can confirm the symptom
  // there.
  const isShown = shown.some(
    ({ entity, client }) => !terms.compared || (own.includes(entity) ? entity : client)?.kind !== 'proxy',
  );
  const confirmed = Boolean(crossing) || isShown || isTakenOnTrust || downtime !== undefined;

  let earliest = window.from - LONGEST_WAIT;
  let latest = window.to;
  // A request is timed when it ends, so those that waited in a frozen replica show only once it has come back.
  const freeze = crossing && complaint === 'latency' ? concern.freeze : undefined;
  if (freeze) {
    earliest = freeze.lastUp;
    latest = freeze.since;
  } else if (crossing && terms.onset !== null) {
    latest = terms.onset;
    earliest = latest - terms.range;
    // The expression averages over a range, so the requests themselves date the trouble better.
    if (lead && lead.onset >= earliest - SIMULTANEOUS_STEPS * step && lead.onset <= latest) earliest = lead.lastNormal;
  } else if (lead) {
    earliest = lead.lastNormal;
    latest = lead.onset;
  } else if (downtime) {
    earliest = downtime.lastUp;
    latest = downtime.since;
  } else if (crossing) earliest = -Infinity;
  const lastSeen =
    freeze?.until ?? crossing?.until ?? lead?.course?.times[lead.course.end - 1] ?? downtime?.until ?? Infinity;
  const observed = [...new Set(ofRequests.map(complaintOf))];
  const complaints: Complaint[] = complaint ? [complaint === 'latency' ? 'slow' : 'failing'] : observed;
  return {
    confirmed,
    dated: Boolean(crossing) && terms.onset !== null,
    earliest,
    latest,
    at: Math.min(Math.max(window.from, latest), lastSeen),
    step,
    complaints: complaints.length ? complaints : ['slow', 'failing'],
    alsoShown: observed,
    wasDown: downtime !== undefined,
  };
}

export const simultaneous = ({ step }: Trouble): number => SIMULTANEOUS_STEPS * step;

/** From 0 to 1: how well a cause's start fits the symptom. `since` is null if it began before the data. */
export function timingOf(since: number | null, check: Check, trouble: Trouble): number {
  const { earliest, latest, step } = trouble;
  if (since === null) return earliest === -Infinity || check === 'leak' ? 1 : 0;
  const late = since - latest - simultaneous(trouble);
  const isAftermath = trouble.dated && since > trouble.at + AFTERMATH_STEPS * step;
  if (late > 0 || isAftermath)
    return (isAftermath ? AFTERMATH : 1) * 0.5 ** ((Math.max(0, late) / (LATE_STEPS * step)) ** 2);
  const lead = Math.max(0, earliest - simultaneous(trouble) / 2 - since);
  return 1 / (1 + (lead / (Math.max(LEAD, 3 * step) * (SLOW_TO_HURT[check] ?? 1))) ** 2);
}
