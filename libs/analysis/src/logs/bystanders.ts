import type { Entity } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import type { Release } from '../changes/release';
import type { Signal } from '../metrics/signals';
import type { Scene } from '../scene';
import { BELIEVED, isInWindow } from '../symptom/trouble';
import { LOG_ERRORS } from '../telemetry';

/** What is known of the requests, apart from the logs. */
export interface Requests extends Scene {
  own: Entity[];
  anomalies: Anomaly[];
  signals: Signal[];
  releases: Release[];
}

/** What is left of an error line in a bystander: enough to be listed, and never to be named. */
const BYSTANDER = 0.2;

const isFromLogs = (anomaly: Anomaly): boolean => anomaly.signal === LOG_ERRORS || anomaly.describe().kind === 'log';

/** The alert is about it, or is known to stand on it. */
export const isKnownToMatter = (entity: Entity, { own, graph }: Requests): boolean =>
  !own.length || own.some((one) => one === entity || graph.below(one).has(entity));

/** Whether its metrics or traces show that its requests went bad. */
export function suffers(entity: Entity, { anomalies, window }: Requests): boolean {
  return anomalies.some(
    (anomaly) =>
      (anomaly.entity === entity || anomaly.client === entity) &&
      ['errors', 'latency', 'down'].includes(anomaly.family) &&
      anomaly.certainty >= BELIEVED &&
      isInWindow(anomaly, window) &&
      !isFromLogs(anomaly),
  );
}

export const countsFailures = (entity: Entity, { signals }: Requests): boolean =>
  signals.some((one) => one.entity === entity && one.role.family === 'errors' && one.series.name !== LOG_ERRORS);

/** Discounts the error lines of a service whose requests are well, and on which the alert is not known to stand. */
export function withoutBystanders(requests: Requests): Anomaly[] {
  const { anomalies, releases } = requests;
  const erring = new Set(anomalies.filter(({ family }) => family === 'errors').map(({ entity }) => entity));
  const bystanders = [...erring].filter(
    (entity) =>
      !isKnownToMatter(entity, requests) &&
      !releases.some((release) => release.entity === entity) &&
      countsFailures(entity, requests) &&
      !suffers(entity, requests),
  );
  return anomalies.map((anomaly) =>
    bystanders.includes(anomaly.entity) && anomaly.family === 'errors' && isFromLogs(anomaly)
      ? { ...anomaly, severity: anomaly.severity * BYSTANDER }
      : anomaly,
  );
}
