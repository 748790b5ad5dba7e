import type { Entity } from '@inquest/contracts';
import type { Anomaly, Category } from '../anomaly';
import type { SystemView } from '../system-view';
import type { Concern } from '../topology/concern';
import { fits } from '../topology/places';
import { plainWords } from '../topology/words';
import type { Judged } from './explanations';

/** What users would feel. */
const FELT: Category[] = ['latency', 'errors', 'down', 'behaviour'];
/** An anomaly that is probably noise does not link a suspect to the alert. */
const BELIEVED = 0.5;

const isFelt = ({ category, certainty }: Anomaly): boolean => certainty >= BELIEVED && FELT.includes(category);

/**
 * Returns a test of whether a suspect is linked to the alert. Several things may break at once, and the largest need
 * not be the one in question. Timing alone is not a link, because everything found near an alert has that.
 */
export function tieTest(
  anomalies: Anomaly[],
  { topic, own, name, graph, entities }: Concern & SystemView,
): (suspect: { entity: Entity; evidence: Judged[]; victims: Entity[] }) => boolean {
  const isOwn = (entity: Entity | undefined): boolean => entity !== undefined && own.includes(entity);
  const isInScope = (entity: Entity): boolean => !name && fits(entity.labels, entities.home);
  const runsOn = (service: Entity, machine: Entity): boolean => graph.machinesOf(service).has(machine);
  if (topic === 'anything') return () => true;
  if (topic instanceof RegExp) {
    return ({ entity, evidence }) =>
      (isInScope(entity) || own.some((one) => one === entity || runsOn(one, entity) || runsOn(entity, one))) &&
      evidence.some(({ anomaly }) => anomaly.certainty >= BELIEVED && topic.test(plainWords(anomaly.signal)));
  }
  // An alert about requests confirms that they are bad. For any other alert, the telemetry must show it.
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
