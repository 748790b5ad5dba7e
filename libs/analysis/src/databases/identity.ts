import { hostOf, technologyById } from '@inquest/catalogue';
import type { Entity, Labels, Subject } from '@inquest/contracts';
import type { Signal } from '../metrics/signals';
import type { SystemView } from '../system-view';
import { entitiesAt } from '../topology/peers';
import { distinctiveWords } from '../topology/words';
import type { DatabaseState } from './state';

type Server = Pick<DatabaseState, 'name' | 'address'>;

/** A connection called `prod` is not what a label such as `env="prod"` means. */
const NAMES_A_SERVER = /service|job|instance|host|server|addr|target|database|^db|^name$/i;

/** Every sidecar and every tunnel has this address, so it tells no two servers apart. */
const isLoopback = (address: string): boolean => /^(localhost$|127\.|\[?::1\]?$)/.test(hostOf(address));
const only = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

/** Whether some label gives the server's name, its address or its host. */
export function isNamedIn(labels: Labels, { name, address }: Server): boolean {
  const isThere = (value: string): boolean => !isLoopback(address) && hostOf(value) === hostOf(address);
  return Object.entries(labels).some(
    ([label, value]) => NAMES_A_SERVER.test(label) && (value === name || value === address || isThere(value)),
  );
}

/** False if metrics cover the server, the cause was found elsewhere, and the alert does not point at it. */
export function isWorthReading(server: Server, { unsuspected = [], suspects, alert }: Subject): boolean {
  const isServer = ({ name, labels }: Entity): boolean => isNamedIn({ ...labels, name }, server);
  return !unsuspected.some(isServer) || suspects.some(isServer) || isNamedIn(alert?.labels ?? {}, server);
}

const monitored = ({ technology }: DatabaseState, { entities }: SystemView): Entity[] =>
  entities.components.all.filter((one) => one.technology.id === technology).map(({ entity }) => entity);

/** The store that metrics describe at the connection's address, or by its name. */
export function monitoredEntity(state: DatabaseState, all: DatabaseState[], view: SystemView): Entity | undefined {
  const { address, name, technology } = state;
  const stores = monitored(state, view);
  const sharesMachine = all.some(
    (other) =>
      other.technology === technology && other.address !== address && hostOf(other.address) === hostOf(address),
  );
  // An exporter's host stands for its server's, unless the exporter names another port of that host.
  const isServer = ({ labels }: Entity): boolean => {
    const own = labels.address?.replace(/^\w+:\/\//, '');
    if (own && hostOf(own) === hostOf(address)) return own === address;
    return !sharesMachine && !isLoopback(address);
  };
  return (
    only(entitiesAt(address, stores, view.entities).filter(isServer)) ??
    only(stores.filter((store) => store.name === name))
  );
}

/** The only monitored store of its technology may be this server under another address, or may be another one. */
export const possibleEntity = (state: DatabaseState, view: SystemView): Entity | undefined =>
  only(monitored(state, view));

/** The entity of a server that no exporter watches: the one that its callers name, or else a new one. */
export function addEntity(
  state: DatabaseState,
  signals: Signal[],
  { entities, graph }: SystemView,
): Entity | undefined {
  const technology = technologyById(state.technology);
  if (!technology) return undefined;
  const isOnlyCalled = (entity: Entity): boolean =>
    !entities.componentOf(entity) &&
    graph.callersOf(entity).size > 0 &&
    graph.calleesOf(entity).size === 0 &&
    !signals.some((signal) => signal.entity === entity && !signal.client);
  const names = [state.name, state.address, ...(isLoopback(state.address) ? [] : [hostOf(state.address)])];
  const called = names.flatMap((name) => entities.named(name)).find(isOnlyCalled);
  const isTaken = entities.named(state.name).length > 0;
  const entity = called ?? entities.get(isTaken ? `${state.name} (${state.address})` : state.name, {}, 'database');
  entity.kind = 'database';
  entity.labels.address = state.address;
  const { layer } = technology.entity;
  entities.addComponent({ entity, technology, layer, addresses: [state.address], unmonitored: true });
  return entity;
}

/** Whether a service is among the server's clients, or the connection or a database is named after it. */
export function isUsedBy(state: DatabaseState, service: string, addresses: string[] = []): boolean {
  const clients = state.clients ?? [];
  const names = [state.name, ...clients.flatMap(({ application, user, database }) => [application, user, database])];
  const words = distinctiveWords(service);
  const isNamesake = (name: string | undefined): boolean =>
    name === service || (words.length > 0 && words.every((word) => distinctiveWords(name ?? '').includes(word)));
  const machines = addresses.filter((address) => !isLoopback(address)).map(hostOf);
  return names.some(isNamesake) || clients.some(({ address }) => address && machines.includes(address));
}
