import { hostOf, type Layer } from '@inquest/catalogue';
import type { Entity } from '@inquest/contracts';
import { entryOf, groupBy } from '../collections';
import { around, between } from '../curves';
import type { Measure } from '../metrics/measures';
import type { SystemView } from '../system-view';
import { median } from '../statistics';
import type { Points } from '../series';
import { type Affinity, affinityOf } from '../topology/affinity';
import { isMachine } from '../topology/entities';
import { fits } from '../topology/places';
import type { Origin } from '../topology/graph';
import { entitiesAt } from '../topology/peers';
import { distinctiveWords } from '../topology/words';

/** A dependency of one entity on another, and how sure it is. */
export interface Link {
  to: Entity;
  origin: Origin;
  /** From 0 to 1. */
  strength: number;
}

/** The strongest chain of dependencies from one entity to another. */
export interface Route {
  strength: number;
  /** From the first to the last. */
  path: Entity[];
  /** Its weakest edge is only assumed. */
  assumed: boolean;
}

/**
 * The strength of an edge that only the layers suggest, of one that traffic supports, and of one that traffic
 * contradicts.
 */
const ASSUMED = { entry: 0.9, store: 0.72, service: 0.62, host: 0.85 };
const FOLLOWS = 0.95;
const IGNORES = 0.25;
/** A client that is known to use one server of a technology seldom uses a second one unseen. */
const USES_ANOTHER = 0.2;
/** Of two stores of a kind, one that serves under this share of the other's queries and of the service's requests is the less likely. */
const MUCH_QUIETER = 0.5;
const QUIETER_STORE = 0.65;
/** An edge weaker than this does not count as a dependency. */
export const CONNECTED = 0.45;
/** A database that only a connection makes known is a lead at most, until something shows that it is used. */
const ONLY_CONNECTED = 0.3;
const WEAKEST = 0.1;
const MAX_PEERS = 30;
const STORES: Layer[] = ['pooler', 'cache', 'queue', 'store'];
/** A service that serves fewer requests a second than this answers only health checks and scrapes. */
const WORKER_RATE = 1.5;
/** A load that stays under this many times its usual level has not risen. */
const MORE_LOAD = 1.5;

/** Where several namespaces each have a store of one kind, and the client's is among them, it seldom uses another's. */
function isAnotherTeams(store: Entity, { labels: { namespace } }: Entity, rivals: Entity[]): boolean {
  const others = new Set(rivals.flatMap(({ labels }) => labels.namespace ?? []));
  const theirs = store.labels.namespace;
  return Boolean(namespace && theirs && theirs !== namespace && others.has(namespace) && others.add(theirs).size > 2);
}

/** The dependencies of each entity: the known edges or, where none are known, those that the layers allow. */
export class Dependencies {
  private readonly links = new Map<Entity, Link[]>();
  private readonly routes = new Map<Entity, Map<Entity, Route>>();
  private readonly affinities = new Map<Entity, Map<Entity, Affinity>>();
  private readonly byLayer: Map<Layer, Entity[]>;
  private readonly measuresOf: Map<Entity | undefined, Measure[]>;

  /** `rates` holds the requests or queries of each entity that counts them. */
  constructor(
    private readonly view: SystemView,
    measures: Measure[],
    private readonly rates: ReadonlyMap<Entity, Points>,
    /** Any service may call any other, so such an edge is assumed only to these. */
    private readonly troubled: ReadonlySet<Entity>,
  ) {
    this.byLayer = groupBy(view.entities.all, (entity) => view.entities.layerOf(entity));
    this.measuresOf = groupBy(measures, ({ owner }) => owner);
  }

  of(entity: Entity): Link[] {
    return entryOf(this.links, entity, () => {
      const { graph } = this.view;
      const known = [...graph.calleesOf(entity)].map((to): Link => ({
        to,
        origin: graph.originOf(entity, to) ?? 'labels',
        strength: 1,
      }));
      const assumed = this.assumedOf(entity).filter(({ to }) => to !== entity && !graph.calleesOf(entity).has(to));
      return [...known, ...assumed, ...this.hostsOf(entity)].filter(({ to }) => !graph.isRemoved(entity, to));
    });
  }

  /**
   * The strongest route to each of an entity's dependencies. `passes` says how easily trouble spreads through each
   * entity on the way.
   */
  from(start: Entity, passes?: (to: Entity, via: Entity) => number): Map<Entity, Route> {
    if (!passes) return entryOf(this.routes, start, () => this.from(start, () => 1));
    const routes = new Map<Entity, Route>([[start, { strength: 1, path: [start], assumed: false }]]);
    for (const queue = [start]; queue.length;) {
      const via = queue.shift() ?? start;
      const { strength, path, assumed } = routes.get(via) ?? { strength: 0, path: [], assumed: false };
      for (const link of this.of(via)) {
        const reached = strength * link.strength * passes(link.to, via);
        if (reached < WEAKEST || reached <= (routes.get(link.to)?.strength ?? 0)) continue;
        routes.set(link.to, {
          strength: reached,
          path: [...path, link.to],
          assumed: assumed || link.origin === 'layers',
        });
        if (!queue.includes(link.to)) queue.push(link.to);
      }
    }
    return routes;
  }

  /** A balancer's pool that matches no service is some service under another name. */
  isBarePool(entity: Entity): boolean {
    const { entities, graph } = this.view;
    const isRouted = [...graph.callersOf(entity)].some(({ kind }) => kind === 'proxy');
    return entity.kind === 'service' && isRouted && !entities.addressesOf(entity).length;
  }

  /** Whether an entity's requests or queries are counted, and did not rise between these times. */
  hasUsualLoad(entity: Entity, since: number | null, until: number): boolean {
    const rate = this.rates.get(entity);
    if (!rate || since === null) return false;
    const { values } = between(rate, since - 1, until);
    return values.length > 0 && Math.max(...values) < MORE_LOAD * around(rate, since, until).before;
  }

  /** The services that may take work from a queue: those that are seen to use it, and those that serve no requests. */
  consumersOf(queue: Entity): Entity[] {
    const isWorker = (service: Entity): boolean => !(median(this.rates.get(service)?.values ?? []) >= WORKER_RATE);
    return this.near(queue, 'service').filter(
      (service) => isWorker(service) || this.view.graph.calleesOf(service).has(queue),
    );
  }

  private near(entity: Entity, ...layers: Layer[]): Entity[] {
    const { cluster, namespace } = entity.labels;
    // Stores and proxies are often kept in a namespace of their own.
    const isNear = (other: Entity): boolean =>
      fits(other.labels, entity.kind === other.kind ? { cluster, namespace } : { cluster });
    return layers.flatMap((layer) => this.byLayer.get(layer) ?? []).filter(isNear);
  }

  private assumedOf(entity: Entity): Link[] {
    const { entities, graph } = this.view;
    const assume = (all: Entity[], strength: number): Link[] => all.map((to) => ({ to, origin: 'layers', strength }));
    const serving = (): Entity[] =>
      this.near(entity, 'service').filter((service) => this.rates.has(service) && !this.isBarePool(service));
    const unrouted = (): Entity[] =>
      serving().filter((service) => ![...graph.callersOf(service)].some(({ kind }) => kind === 'proxy'));
    const layer = entities.layerOf(entity);
    if (layer === 'probe') {
      const targets = this.near(entity, 'proxy', 'service', ...STORES);
      const [there, ...more] = entitiesAt(entity.name, targets, entities);
      if (there && !more.length) return [{ to: there, origin: 'labels', strength: 1 }];
      return assume([...this.near(entity, 'proxy'), ...serving()], ASSUMED.entry);
    }
    if (layer === 'proxy')
      return graph.seenCallsOf(entity).size ? [] : assume([...this.near(entity, 'proxy'), ...serving()], ASSUMED.entry);
    if (layer === 'pooler')
      return this.storesOf(
        entity,
        this.near(entity, 'store').filter((store) => this.areAlike(entity, store)),
      );
    // A store that only its clients name may be a monitored one under another address.
    if (layer === 'store' && !entities.componentOf(entity)) {
      return this.near(entity, ...STORES)
        .filter((store) => entities.componentOf(store))
        .map((store) => this.byTraffic(entity, store, ASSUMED.service));
    }
    if (layer !== 'service') return [];
    const isBarePool = this.isBarePool(entity);
    const behindPool = isBarePool ? assume(unrouted(), ASSUMED.entry) : [];
    const isSeenCalling = [...graph.seenCallsOf(entity).keys()].some(
      ({ kind }) => kind === 'service' || kind === 'proxy',
    );
    const peers =
      isSeenCalling || isBarePool
        ? []
        : serving()
            .filter((other) => this.troubled.has(other) && !graph.below(other).has(entity))
            .slice(0, MAX_PEERS);
    return [
      ...behindPool,
      ...peers.map((to) => this.byTraffic(entity, to, ASSUMED.service)),
      ...this.storesOf(entity, this.near(entity, ...STORES)),
    ];
  }

  private areAlike(a: Entity, b: Entity): boolean {
    const [ours = [], theirs = []] = [a, b].map(
      (one) => this.view.entities.componentOf(one)?.technology.entity.knownAs,
    );
    return ours.some((name) => theirs.includes(name));
  }

  private byTraffic(client: Entity, to: Entity, otherwise: number): Link {
    const known = entryOf(this.affinities, client, () => new Map<Entity, Affinity>());
    const affinity = entryOf(known, to, () => affinityOf(this.rates.get(client), this.rates.get(to)));
    if (affinity === 'follows')
      return { to, origin: 'traffic', strength: to.kind === 'service' ? ASSUMED.entry : FOLLOWS };
    return { to, origin: 'layers', strength: affinity === 'ignores' ? IGNORES : otherwise };
  }

  /** Whether a store's own list of its users, databases or applications has the client's name in it. */
  private lists(store: Entity, client: Entity): boolean {
    const words = distinctiveWords(client.name);
    const listed = (this.measuresOf.get(store) ?? []).flatMap(({ spec, series }) =>
      (spec.clients ?? []).flatMap((label) => distinctiveWords(series.labels[label] ?? '')),
    );
    return words.length > 0 && words.every((word) => listed.includes(word));
  }

  private storesOf(client: Entity, near: Entity[]): Link[] {
    const stores = near.filter((store) => !this.view.graph.isRemoved(client, store));
    const known = [...this.view.graph.calleesOf(client)];
    const usualRate = (entity: Entity): number => median(this.rates.get(entity)?.values ?? []);
    return stores.map((to): Link => {
      const { users, unmonitored } = this.view.entities.componentOf(to) ?? {};
      if (users?.includes(client)) return { to, origin: 'clients', strength: FOLLOWS };
      if (unmonitored) return { to, origin: 'layers', strength: ONLY_CONNECTED };
      const rivals = stores.filter(
        (other) =>
          other !== to &&
          this.areAlike(other, to) &&
          this.view.entities.layerOf(other) === this.view.entities.layerOf(to),
      );
      if (known.some((other) => this.areAlike(other, to))) return { to, origin: 'layers', strength: USES_ANOTHER };
      if (this.lists(to, client)) return { to, origin: 'clients', strength: FOLLOWS };
      const link = this.byTraffic(client, to, ASSUMED.store);
      if (link.origin === 'traffic') return link;
      if (isAnotherTeams(to, client, rivals)) return { ...link, strength: Math.min(link.strength, USES_ANOTHER) };
      if (rivals.some((other) => this.lists(other, client) || this.byTraffic(client, other, 0).origin === 'traffic')) {
        return { ...link, strength: Math.min(link.strength, 2 * USES_ANOTHER) };
      }
      const isQuieter = rivals.some(
        (other) => usualRate(to) < MUCH_QUIETER * Math.min(usualRate(other), 2 * usualRate(client)),
      );
      return { ...link, strength: link.strength * (isQuieter ? QUIETER_STORE : 1) };
    });
  }

  private hostsOf(entity: Entity): Link[] {
    const { entities, graph } = this.view;
    if (isMachine(entity) || entities.layerOf(entity) === 'probe') return [];
    const hosts = this.near(entity, 'host').filter(isMachine);
    const machines = entities.addressesOf(entity).map(hostOf);
    const known = [
      ...graph.machinesOf(entity),
      ...hosts.filter((host) =>
        [host.name, ...entities.addressesOf(host).map(hostOf)].some((name) => machines.includes(name)),
      ),
    ];
    if (known.length) return known.map((to) => ({ to, origin: graph.originOf(entity, to) ?? 'labels', strength: 1 }));
    return hosts.length === 1 ? hosts.map((to) => ({ to, origin: 'layers', strength: ASSUMED.host })) : [];
  }
}
