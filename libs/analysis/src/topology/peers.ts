import { addressIn, hostOf, LOOPBACK, machineOf, spellingsOf } from '@inquest/catalogue';
import type { Entity, Labels } from '@inquest/contracts';
import { best } from '../collections';
import type { SystemView } from '../system-view';
import { valueAt } from '../curves';
import { mean } from '../statistics';
import type { Points } from '../series';
import { affinityOf } from './affinity';
import { type Entities } from './entities';
import { fits } from './places';
import { distinctiveWords } from './words';

/** What the series of some calls say of their other end. */
export interface Peer {
  /** An address, a workload or a balancer's pool. */
  name: string;
  /** Where the caller is. */
  place: Labels;
  caller: Entity | undefined;
  isStore: boolean;
  /** The technology, as clients call it. */
  system?: string;
  /** The replicas behind a pool: addresses, or names that only the balancer uses. */
  slots: string[];
  /** All requests to it, for each second. */
  rate?: Points;
}

interface Identified {
  entity: Entity;
  origin: 'labels' | 'traffic';
}

/** Two counts of the same requests differ by less than this factor, health checks and scrapes included. */
const SAME_RATE = Math.log(1.35);
/** The best match must be this much closer than the next. */
const CLEAR_MARGIN = Math.log(1.08);
const STORE_LAYERS = ['pooler', 'cache', 'queue', 'store'];

const only = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

/** Whatever is at this address. An exporter's port is not its server's, so the machine decides where it holds one thing. */
export function entitiesAt(address: string, candidates: Entity[], entities: Entities): Entity[] {
  const withAddress = (test: (own: string) => boolean): Entity[] =>
    candidates.filter((entity) => entities.addressesOf(entity).some(test));
  const declared = entities.declared.nameOf(address);
  const named = declared === address ? [] : candidates.filter(({ name }) => name === declared);
  if (named.length) return named;
  const port = (text: string): string => /:(\d+)$/.exec(addressIn(text))?.[1] ?? '';
  const machine = machineOf(address);
  const exact = withAddress((own) => machineOf(own) === machine && port(own) === port(address));
  return exact.length ? exact : withAddress((own) => machineOf(own) === machine);
}

/** How far two rates lie apart, as the logarithm of a factor. Their rises and falls count as much as their levels. */
function distanceOf(ours: Points, theirs: Points): number {
  const gaps = ours.times.flatMap((time, index) => {
    const other = valueAt(theirs, time);
    return other === undefined ? [] : [Math.min(1, Math.abs(Math.log(((ours.values[index] ?? 0) + 1) / (other + 1))))];
  });
  return gaps.length ? mean(gaps) : Infinity;
}

/**
 * Finds the service whose request rate matches the peer's. Close calls are decided by the number of replicas, a shared
 * word in the name, and other callers.
 */
function withSameRate(
  peer: Peer,
  candidates: Entity[],
  rates: ReadonlyMap<Entity, Points>,
  { entities, graph }: SystemView,
): Entity | undefined {
  const { rate, slots, name } = peer;
  const near = candidates.flatMap((entity) => {
    const served = rates.get(entity);
    if (!rate || !served || entity.kind !== 'service') return [];
    const hasOtherSize = slots.length > 0 && slots.length !== entities.addressesOf(entity).length;
    const hasOtherCallers = graph.callersOf(entity).size > 0;
    const sharesAWord = distinctiveWords(entity.name).some((word) => distinctiveWords(name).includes(word));
    const hints = Number(hasOtherSize) + Number(hasOtherCallers) - 3 * Number(sharesAWord);
    return [{ entity, distance: distanceOf(rate, served) + 1.5 * CLEAR_MARGIN * hints }];
  });
  const closest = best(near, ({ distance }) => -distance);
  if (!closest || closest.distance > SAME_RATE) return undefined;
  const isClear = near.every((other) => other === closest || other.distance - closest.distance >= CLEAR_MARGIN);
  return isClear ? closest.entity : undefined;
}

function storeOf(
  { name, system, place, rate }: Peer,
  entities: Entities,
  rates: ReadonlyMap<Entity, Points>,
): Identified | undefined {
  const stores = entities.components.all
    .filter(({ layer, entity }) => STORE_LAYERS.includes(layer) && fits(entity.labels, { cluster: place.cluster }))
    .filter(({ technology }) => !system || technology.entity.knownAs?.includes(system.toLowerCase()))
    .map(({ entity }) => entity);
  const there = entitiesAt(name, stores, entities);
  const spellings = spellingsOf(name);
  const named = stores.filter((store) => spellings.includes(store.name));
  const isVague = !name || LOOPBACK.test(machineOf(name));
  // Beside its database, a pooler is what clients connect to.
  const pooler = only(there.filter((store) => entities.layerOf(store) === 'pooler'));
  const labelled = only(there) ?? pooler ?? only(named) ?? (system && isVague ? only(stores) : undefined);
  if (labelled) return { entity: labelled, origin: 'labels' };
  // A client may name only the technology, or an address that leads to the store by way of something else.
  const following = only(
    (there.length ? there : stores).filter((store) => affinityOf(rate, rates.get(store)) === 'follows'),
  );
  return system && following ? { entity: following, origin: 'traffic' } : undefined;
}

/**
 * The monitored entity that a peer is: by its address, its name, or else the total of its requests. Undefined if it is
 * none of them, or if two fit.
 */
export function identifyPeer(peer: Peer, view: SystemView, rates: ReadonlyMap<Entity, Points>): Identified | undefined {
  const { entities } = view;
  const declared = [peer.name, addressIn(peer.name), ...spellingsOf(peer.name), ...peer.slots].find(
    (name) => entities.declared.nameOf(name) !== name && entities.named(name).length > 0,
  );
  if (declared) return { entity: entities.peer(declared, peer.place), origin: 'labels' };
  if (peer.isStore) return storeOf(peer, entities, rates);
  const isPossible = (entity: Entity): boolean =>
    entity !== peer.caller &&
    !['host', 'probe'].includes(entities.layerOf(entity)) &&
    fits(entity.labels, { cluster: peer.place.cluster });
  const name = hostOf(peer.name);
  if (entities.named(name).some(isPossible)) return { entity: entities.peer(name, peer.place), origin: 'labels' };
  const candidates = entities.all.filter(isPossible);
  const spelling = [peer.name, ...spellingsOf(peer.name)].find((name) =>
    candidates.some((entity) => entity.name === name),
  );
  const there = [
    ...new Set([peer.name, ...peer.slots].flatMap((address) => entitiesAt(address, candidates, entities))),
  ];
  const found = only(there) ?? (spelling ? entities.peer(spelling, peer.place) : undefined);
  if (found) return { entity: found, origin: 'labels' };
  // An address elsewhere is some other server, however alike the rates. A pool's name says nothing of where it is.
  const isPool = peer.caller?.kind === 'proxy';
  const entity = withSameRate(peer, there.length || !isPool ? there : candidates, rates, view);
  return entity && { entity, origin: 'traffic' };
}
