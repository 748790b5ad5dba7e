import type { Entity } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import type { Release } from '../changes/release';
import type { Signal } from '../metrics/signals';
import type { SystemView } from '../system-view';
import { BELIEVED, isInWindow } from '../symptom/trouble';
import { LOG_ERRORS } from '../telemetry';

/** What is known of the requests, apart from the logs. */
export interface Requests extends SystemView {
  own: Entity[];
  anomalies: Anomaly[];
  signals: Signal[];
  releases: Release[];
}

/**
 * The weight of an error line from an unrelated service. It is enough to be listed, but never to be named as the cause.
 */
const BYSTANDER = 0.2;

const isFromLogs = (anomaly: Anomaly): boolean => anomaly.signal === LOG_ERRORS || anomaly.describe().kind === 'log';

/** Whether the alert is about this entity, or about one that is known to depend on it. */
export const isKnownToMatter = (entity: Entity, { own, graph }: Requests): boolean =>
  !own.length || own.some((one) => one === entity || graph.below(one).has(entity));

/** Whether its metrics or traces show that its requests went bad. */
export function suffers(entity: Entity, { anomalies, window }: Requests): boolean {
  return anomalies.some(
    (anomaly) =>
      (anomaly.entity === entity || anomaly.client === entity) &&
      ['errors', 'latency', 'down'].includes(anomaly.category) &&
      anomaly.certainty >= BELIEVED &&
      isInWindow(anomaly, window) &&
      !isFromLogs(anomaly),
  );
}

export const countsFailures = (entity: Entity, { signals }: Requests): boolean =>
  signals.some((one) => one.entity === entity && one.role.category === 'errors' && one.series.name !== LOG_ERRORS);

/**
 * Lowers the weight of error lines from a service whose requests are healthy, and on which the alerting service is not
 * known to depend.
 */
export function withoutBystanders(requests: Requests): Anomaly[] {
  const { anomalies, releases } = requests;
  const erring = new Set(anomalies.filter(({ category }) => category === 'errors').map(({ entity }) => entity));
  const bystanders = [...erring].filter(
    (entity) =>
      !isKnownToMatter(entity, requests) &&
      !releases.some((release) => release.entity === entity) &&
      countsFailures(entity, requests) &&
      !suffers(entity, requests),
  );
  return anomalies.map((anomaly) =>
    bystanders.includes(anomaly.entity) && anomaly.category === 'errors' && isFromLogs(anomaly)
      ? { ...anomaly, severity: anomaly.severity * BYSTANDER }
      : anomaly,
  );
}
