import type { Entity } from '@inquest/contracts';
import { type Anomaly, weightOf } from '../anomaly';
import { getOrThrow, groupBy } from '../collections';
import type { Graph } from '../topology/graph';

const SURE = 0.5;
/** Delays within this factor of each other may be one delay. */
const ALIKE = 3;
/** A callee's certainty is multiplied by this when its caller is the likelier source. */
const BYSTANDER = 0.3;

/**
 * Unrelated services do not slow down together by chance. When most of what one slow service calls does, the delay
 * lies with that service, for instance in its network, and a mesh has only filed it under the callees' names.
 */
export function excuseSiblings(anomalies: Anomaly[], graph: Graph): Anomaly[] {
  const isSlowness = ({ category, attribution, client }: Anomaly): boolean =>
    category === 'latency' && attribution === 'served' && !client;
  const byEntity = groupBy(anomalies, ({ entity }) => entity);
  const slow = new Map<Entity, Anomaly>();
  const troubled = new Set<Entity>();
  for (const [entity, own] of byEntity) {
    const slowness = own.find((anomaly) => isSlowness(anomaly) && anomaly.certainty > SURE);
    if (slowness) slow.set(entity, slowness);
    if (own.some((anomaly) => anomaly.attribution === 'own' && weightOf(anomaly) > SURE)) troubled.add(entity);
  }
  const slowUnder = (entity: Entity): Entity[] => [entity, ...graph.below(entity)].filter((one) => slow.has(one));
  const unrelated = (a: Entity, b: Entity): boolean => {
    const ratio = (getOrThrow(slow, a).excess ?? 1) / (getOrThrow(slow, b).excess ?? 1);
    const under = new Set(slowUnder(a));
    return ratio < ALIKE && ratio > 1 / ALIKE && !slowUnder(b).some((one) => under.has(one));
  };

  const excused = new Set<Entity>();
  for (const caller of slow.keys()) {
    const callees = [...graph.calleesOf(caller)];
    const alike = callees.filter((callee) => slow.has(callee) && !troubled.has(callee));
    if (alike.length > callees.length / 2 && alike.some((a) => alike.some((b) => unrelated(a, b)))) {
      for (const callee of alike) excused.add(callee);
    }
  }
  return anomalies.map((anomaly) =>
    excused.has(anomaly.entity) && isSlowness(anomaly)
      ? { ...anomaly, certainty: anomaly.certainty * BYSTANDER }
      : anomaly,
  );
}
