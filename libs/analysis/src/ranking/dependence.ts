import { LAYERS } from '@inquest/catalogue';
import type { Entity } from '@inquest/contracts';
import { type Anomaly, isPerRequest } from '../anomaly';
import { getOrThrow, groupBy, highest } from '../collections';
import { isMachine } from '../topology/entities';
import type { SystemView } from '../system-view';

/** Whether the entity of `effect` may depend on that of `cause`. */
export type Dependence = (effect: Anomaly, cause: Anomaly) => boolean;

/** Shifts closer than this factor say nothing of which service is deeper. */
const CLEARLY_LARGER = 1.1;

const inOtherClusters = ({ labels: a }: Entity, { labels: b }: Entity): boolean =>
  Boolean(a.cluster && b.cluster) && a.cluster !== b.cluster;

/**
 * The graph decides. Where it is silent, or has a cycle, the measurements hint at the order: the alerting service is on
 * top, one whose outgoing calls went bad is above one whose did not, and otherwise the same delay or failure is a
 * larger share of the smaller request, which is the deeper one.
 */
export function dependence(
  anomalies: Anomaly[],
  { graph, entities }: SystemView,
  subject: Entity | undefined,
): Dependence {
  const isInFront = (entity: Entity): boolean => ['probe', 'proxy'].includes(entities.layerOf(entity));
  const depthOf = (entity: Entity): number => LAYERS.indexOf(entities.layerOf(entity));
  const byEntity = groupBy(anomalies, ({ entity }) => entity);
  const waits = (anomaly: Anomaly): boolean =>
    anomaly.attribution === 'outbound' && isPerRequest(anomaly) && anomaly.certainty > 0.5;
  const waiting = new Set(anomalies.filter(waits).map(({ entity }) => entity));
  const height = (entity: Entity): number => (entity === subject ? 2 : waiting.has(entity) ? 1 : 0);
  const largest = ({ entity, category }: Anomaly): number =>
    highest(getOrThrow(byEntity, entity), (other) =>
      other.category === category && other.attribution !== 'outbound' ? other.effect * other.certainty : 0,
    );

  const seemsDeeper: Dependence = (effect, cause) => {
    const drop = height(effect.entity) - height(cause.entity);
    if (drop) return drop > 0;
    return (
      cause.category === 'down' ||
      (cause.category === effect.category && largest(cause) > CLEARLY_LARGER * largest(effect))
    );
  };

  return (effect, cause) => {
    const { entity: above } = effect;
    const { entity: below } = cause;
    if (above === below) return false;
    if (graph.isRemoved(above, below) && !graph.below(above).has(below)) return false;
    if (isMachine(below)) return graph.machinesOf(above).has(below);
    // Requests go from probes through proxies to services and stores, and never the other way.
    if (isInFront(above) || isInFront(below)) {
      const mayReach = !graph.calleesOf(above).size || graph.below(above).has(below) || !graph.callersOf(below).size;
      return depthOf(above) < depthOf(below) && mayReach && !inOtherClusters(above, below);
    }
    if (graph.below(above).has(below)) {
      const isOwn = cause.attribution === 'own' || cause.attribution === 'network';
      return isOwn || !graph.below(below).has(above) || seemsDeeper(effect, cause);
    }
    const isUnplaced = !graph.knows(above) || (above === subject && !graph.knows(below));
    return isUnplaced && !inOtherClusters(above, below) && seemsDeeper(effect, cause);
  };
}
