import type { Analysis } from '@inquest/contracts';
import { type Anomaly, isPerRequest } from '../anomaly';
import { isWorthShowing } from '../fault-names';
import type { Investigation } from '../investigate';
import { BELIEVED, isInWindow, isPlainlyWorse } from '../symptom/trouble';
import { MINUTE } from '../window';
import { iso } from '../wording';
import { steadyRequestsOf } from './normal';

/** A shorter quiet period may be only a pause in the trouble. */
const CALM = { time: MINUTE, steps: 4 };
/** Trouble that ended this long before the window is not what was asked about. */
const RECENT = 15 * MINUTE;

/** Whatever users could notice: a resource that moves does not count. */
const isNoticeable = ({ category }: Anomaly): boolean => !['cpu', 'memory', 'saturation', 'other'].includes(category);
const endOf = ({ course }: Anomaly): number => course?.times[course.end] ?? Infinity;

/** That the symptom has ended, or was not there in the window. Undefined if it goes on, or the data cannot tell. */
export function conditionOf(
  { observations, alertTimes }: Investigation,
  { verdict, suspects, unexamined }: Omit<Analysis, 'gaps'>,
): Analysis['condition'] {
  const { own, anomalies, signals, trouble, window, topic, graph } = observations;
  const name = own[0]?.name;
  const isVague = !name && !observations.name;
  const isOwn = ({ entity, client }: Pick<Anomaly, 'entity' | 'client'>): boolean =>
    isVague || own.includes(entity) || (client !== undefined && own.includes(client));
  const lastSample = signals
    .filter((signal) => isOwn(signal) && (signal.role.category === 'latency' || signal.role.category === 'errors'))
    .reduce((last, { times }) => Math.max(last, times.at(-1) ?? 0), 0);
  const isOfRequests = topic === 'requests' || topic === 'anything';
  if (trouble.wasDown) return undefined;
  if (unexamined?.length || !isOfRequests || lastSample < window.to - CALM.steps * trouble.step) return undefined;

  const shown = anomalies.filter((anomaly) => isOwn(anomaly) && isNoticeable(anomaly) && anomaly.certainty >= BELIEVED);
  const ends = [
    // A run with no sample after it has not been seen to end.
    ...alertTimes.streaks.map(({ since, until }) => (until > since ? until : Infinity)),
    ...shown.filter((anomaly) => isPerRequest(anomaly) && isPlainlyWorse(anomaly)).map(endOf),
  ];
  const ended = ends.reduce((last, end) => Math.max(last, end), -Infinity);
  if (ended >= window.from - RECENT) {
    const isCalm = lastSample - ended >= Math.max(CALM.time, CALM.steps * trouble.step);
    const isOver = isCalm && shown.every((anomaly) => endOf(anomaly) < Infinity);
    return isOver ? { state: 'recovered', name, endedAt: iso(ended) } : undefined;
  }
  // A service is not called healthy while any of its dependencies is in trouble.
  const beneath = new Set(own.flatMap((entity) => [entity, ...graph.below(entity)]).map((entity) => entity.name));
  const isSuspected = suspects.some(
    (one) => isWorthShowing(one) && (isVague || [one.name, ...one.path].some((step) => beneath.has(step))),
  );
  const hasFigures = isVague || own.some((entity) => steadyRequestsOf(entity, observations).length > 0);
  const isDoubtful = verdict === 'root_cause' || trouble.confirmed || isSuspected || !hasFigures;
  return isDoubtful || shown.some((anomaly) => isInWindow(anomaly, window)) ? undefined : { state: 'healthy', name };
}
