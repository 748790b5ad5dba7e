import type { Entity } from '@inquest/contracts';
import type { Anomaly, Family } from '../anomaly';
import type { Scene } from '../scene';
import type { Concern } from '../topology/concern';
import { fits } from '../topology/places';
import { plainWords } from '../topology/words';
import type { Judged } from './explanations';

/** What users would feel. */
const FELT: Family[] = ['latency', 'errors', 'down', 'behaviour'];
/** An anomaly that is likelier to be noise ties nothing. */
const BELIEVED = 0.5;

const isFelt = ({ family, certainty }: Anomaly): boolean => certainty >= BELIEVED && FELT.includes(family);

/**
 * On a bad night several things break at once, and the loudest need not be the one that was asked about. Time alone
 * is no tie: whatever is found near an alert has that.
 */
export function tieTest(
  anomalies: Anomaly[],
  { topic, own, name, graph, entities }: Concern & Scene,
): (suspect: { entity: Entity; evidence: Judged[]; victims: Entity[] }) => boolean {
  const isOwn = (entity: Entity | undefined): boolean => own.includes(entity!);
  const isInScope = (entity: Entity): boolean => !name && fits(entity.labels, entities.home);
  const runsOn = (service: Entity, machine: Entity): boolean => graph.machinesOf(service).has(machine);
  if (topic === 'anything') return () => true;
  if (topic instanceof RegExp) {
    return ({ entity, evidence }) =>
      (isInScope(entity) || own.some((one) => one === entity || runsOn(one, entity) || runsOn(entity, one))) &&
      evidence.some(({ anomaly }) => anomaly.certainty >= BELIEVED && topic.test(plainWords(anomaly.signal)));
  }
  // An alert about requests vouches that they are bad. Under any other, the telemetry must show it.
  const suffers =
    topic === 'requests' ||
    anomalies.some((anomaly) => isFelt(anomaly) && (isOwn(anomaly.entity) || isOwn(anomaly.client)));
  const services = own.flatMap((one) => [one, ...graph.below(one)]);
  const used = new Set(suffers ? services.flatMap((one) => [one, ...graph.machinesOf(one)]) : own);
  return ({ entity, evidence, victims }) =>
    used.has(entity) ||
    victims.some(isOwn) ||
    (suffers && isInScope(entity) && (victims.length > 0 || evidence.some(({ anomaly }) => isFelt(anomaly))));
}
