import type { Entity } from '@inquest/contracts';
import { showAddress } from '../cluster/model/calls';
import type { SystemView } from '../system-view';
import { type Entities } from '../topology/entities';
import { fits } from '../topology/places';
import { entitiesAt } from '../topology/peers';
import type { NamedError } from './named-errors';

const LOOPBACK = /^(localhost|127\.0\.0\.1|\[?::1\]?)$/;
/** `name`, `name.namespace` or `name.namespace.svc…`, perhaps after the name of one pod. */
const CLUSTER_NAME = /^(?:[\w-]+\.(?=[\w-]+\.[\w-]+\.svc))?([a-z][\w-]*)(?:\.([\w-]+)(\.svc(?:\.[\w.-]+)?)?)?$/;

const only = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

/** Whether an entity is a store of the kind that an error is about. */
export function isStoreFor({ system }: NamedError, entity: Entity, entities: Entities): boolean {
  const knownAs = entities.componentOf(entity)?.technology.entity.knownAs ?? [];
  return system ? knownAs.includes(system) : entities.layerOf(entity) === 'store';
}

/** A bare name is one in the caller's namespace. `api.example.com` is not the service `api`. */
function byName(host: string, writer: Entity, candidates: Entity[]): Entity | undefined {
  const [, name, namespace, suffix] = CLUSTER_NAME.exec(host) ?? [];
  const named = candidates.filter((entity) => entity.name === name);
  if (namespace && !suffix) return only(named.filter(({ labels }) => labels.namespace === namespace));
  return only(named.filter(({ labels }) => fits(labels, { namespace: namespace ?? writer.labels.namespace })));
}

/** The entity that an error is about, by the address in it or else by its kind. Undefined if none fits, or two do. */
export function serverOf(error: NamedError, writer: Entity, { entities, graph }: SystemView): Entity | undefined {
  const candidates = entities.all.filter(
    (entity) =>
      entity !== writer &&
      !['host', 'probe'].includes(entities.layerOf(entity)) &&
      fits(entity.labels, { cluster: writer.labels.cluster }),
  );
  const stores = error.system ? candidates.filter((entity) => isStoreFor(error, entity, entities)) : [];
  for (const address of error.addresses) {
    const shown = showAddress(address);
    const server =
      only(candidates.filter((entity) => entity.name === shown || entities.addressesOf(entity).includes(shown))) ??
      byName(address.host, writer, candidates) ??
      // An exporter's port is not its server's, so the machine decides.
      only(entitiesAt(shown, stores, entities));
    if (server) return server;
  }
  if (!error.addresses.every(({ host }) => LOOPBACK.test(host))) return undefined;
  const called = stores.filter((store) => graph.calleesOf(writer).has(store));
  return only(called.length ? called : stores.filter(({ labels }) => fits(labels, writer.labels)));
}
