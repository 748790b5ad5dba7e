import type { Entity } from '@inquest/contracts';
import { compareText } from '../collections';

export const fits = (place: Place, { cluster, namespace }: Place): boolean =>
  (!place.cluster || !cluster || place.cluster === cluster) &&
  (!place.namespace || !namespace || place.namespace === namespace);

const keyOf = ({ kind, name, labels }: Entity): string =>
  `${name}\0${labels.cluster ?? ''}\0${labels.namespace ?? ''}\0${kind}`;

export const compareEntities = (a: Entity, b: Entity): number => compareText(keyOf(a), keyOf(b));

/** Cluster and namespace, where known. */
export interface Place {
  cluster?: string;
  namespace?: string;
}
