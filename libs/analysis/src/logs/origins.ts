import type { Entity } from '@inquest/contracts';
import type { Origin } from '../events/records';
import type { Entities } from '../topology/entities';

/**
 * Returns a function that finds the entity that wrote a log line. Lines come in runs from one pod, so the last answer
 * is cached.
 */
export function originReader(entities: Entities): (origin: Origin) => Entity {
  let last: Origin | undefined;
  let entity: Entity;
  return (origin) => {
    const { service, cluster, namespace } = origin;
    if (service !== last?.service || cluster !== last.cluster || namespace !== last.namespace) {
      entity = entities.get(service, origin);
    }
    last = origin;
    return entity;
  };
}
