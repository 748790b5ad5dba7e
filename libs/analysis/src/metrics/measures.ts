import { type SignalSpec, type Technology, spellingsOf } from '@inquest/catalogue';
import type { Entity } from '@inquest/contracts';
import type { Category } from '../anomaly';
import { groupBy, type NonEmpty } from '../collections';
import type { SystemView } from '../system-view';
import { total } from '../curves';
import type { AnyTelemetry } from '../telemetry';
import type { Points } from '../series';
import type { MetricSeries } from '../series';
import { identifyPeer, type Peer } from '../topology/peers';
import { identify, type Signal, thinned } from './signals';
import { servedRates } from './traffic';

/** A series of the catalogue, with the entity that it is about. */
export interface Measure {
  series: MetricSeries;
  source: number;
  technology: Technology;
  spec: SignalSpec;
  /** Who measured it. */
  owner: Entity | undefined;
  /** For calls, what is called, if that is known or has a name. */
  callee?: Entity;
}

const CATEGORIES: Partial<Record<SignalSpec['role'], Category>> = {
  requests: 'traffic',
  errors: 'errors',
  latency: 'latency',
  cpu: 'cpu',
  memory: 'memory',
};

export const replicaOf = ({ labels }: MetricSeries): string | undefined => labels.pod ?? labels.instance;

/**
 * When several inputs hold a series, the longest is kept. A sum over replicas is dropped if the replicas themselves
 * were read.
 */
function distinctSeries(telemetry: AnyTelemetry[]): { series: MetricSeries; source: number }[] {
  const distinct = new Map<string, { series: MetricSeries; source: number; whole: string }>();
  telemetry.forEach(({ metrics = [] }, source) => {
    for (const series of metrics) {
      if (!series.technology) continue;
      const { shared, replica } = identify(series.labels);
      const whole = `${series.technology}\0${series.signal}${shared}`;
      const longest = distinct.get(whole + replica)?.series.times.length ?? 1;
      if (series.times.length >= longest) distinct.set(whole + replica, { series, source, whole });
    }
  });
  const detailed = new Set([...distinct.values()].filter(({ series }) => replicaOf(series)).map(({ whole }) => whole));
  return [...distinct.values()].filter(({ series, whole }) => replicaOf(series) || !detailed.has(whole));
}

function peerOf(all: NonEmpty<Measure>): Peer {
  const [{ series, owner }] = all;
  const rates = groupBy(
    all.filter(({ spec }) => spec.role === 'requests'),
    (one) => one.series.signal,
  );
  const [counted] = rates.values();
  return {
    name: series.labels.server ?? '',
    place: series.labels,
    caller: owner,
    isStore: all.some(({ spec }) => spec.calls?.store),
    system: all.map((one) => one.series.labels.system).find(Boolean),
    slots: [...new Set(all.flatMap((one) => one.series.labels.slot ?? []))],
    rate: counted && total(counted.map((one) => one.series)),
  };
}

/** A peer that nothing monitors is an entity too, if it has a name and its calls are measured. */
function unmonitored(
  { name, isStore, caller, place }: Peer,
  all: Measure[],
  { entities }: SystemView,
): Entity | undefined {
  if (!name || (isStore && all.every(({ spec }) => spec.role === 'state'))) return undefined;
  const { cluster, namespace } = place;
  if (isStore) return entities.get(name, { cluster, namespace }, 'database');
  const pool = spellingsOf(name)[0] ?? name;
  return entities.peer(caller?.kind === 'proxy' && pool !== caller.name ? pool : name, { cluster, namespace });
}

function resolveCalls(measures: Measure[], guessed: Signal[], view: SystemView): void {
  const { graph } = view;
  const served = servedRates([
    ...guessed,
    ...signalsOf(
      measures.filter(({ spec }) => !spec.calls),
      view,
    ),
  ]);
  const rates = new Map([...served, ...throughputsOf(measures, view)]);
  const callers = groupBy(
    measures.filter(({ spec }) => spec.calls),
    ({ owner }) => owner,
  );
  // Pools come last, since it helps to know which services have other callers.
  const ordered = [...callers].sort(([a], [b]) => Number(a?.kind === 'proxy') - Number(b?.kind === 'proxy'));
  for (const [, calls] of ordered) {
    // Some of a client's series name the technology of a server and some do not.
    const peers = groupBy(calls, ({ series: { labels } }) => labels.server?.replace(/\/.*/, '') ?? labels.system);
    for (const all of peers.values()) {
      const peer = peerOf(all);
      const isAllowed = (to?: Entity): boolean => !to || !peer.caller || !graph.isRemoved(peer.caller, to);
      const found = [identifyPeer(peer, view, rates)].find((one) => isAllowed(one?.entity));
      const callee = [found?.entity ?? unmonitored(peer, all, view)].find(isAllowed);
      for (const measure of all) measure.callee = callee;
      if (callee && peer.caller) graph.addCall(peer.caller, callee, found?.origin);
    }
  }
}

/** Finds the entity of each series of the catalogue, and adds the edges that its labels show. */
export function readMeasures(telemetry: AnyTelemetry[], guessed: Signal[], view: SystemView): Measure[] {
  const { entities, graph } = view;
  const measures = distinctSeries(telemetry).flatMap(({ series, source }): Measure[] => {
    const technology = entities.technologyOf(series.technology);
    const spec = technology?.signals[series.signal ?? ''];
    if (!technology || !spec) return [];
    const { client, node, cluster } = series.labels;
    const owner = spec.calls?.from
      ? client
        ? entities.peer(client, series.labels)
        : undefined
      : entities.ownerOf(series);
    if (owner && node && entities.layerOf(owner) !== 'host')
      graph.addPlacement(owner, entities.get(node, { cluster }, 'node'));
    return [{ series, source, technology, spec, owner }];
  });
  resolveCalls(measures, guessed, view);
  return measures;
}

/** The measures that the search for shifts reads: requests, CPU and memory. */
export function signalsOf(measures: Measure[], { entities }: SystemView): Signal[] {
  return measures.flatMap(({ series, source, spec, owner, callee }): Signal[] => {
    const category = CATEGORIES[spec.role];
    const entity = callee ?? owner;
    if (!category || !entity) return [];
    // A store's own throughput only follows its clients'.
    if (category === 'traffic' && !spec.calls && !['service', 'proxy'].includes(entities.layerOf(entity))) return [];
    const client = callee && callee !== owner ? owner : undefined;
    const isOfRequests = category !== 'cpu' && category !== 'memory';
    // A proxy's or a mesh's view of a back end is as good as the back end's own.
    const isServed = !spec.calls || owner?.kind === 'proxy' || spec.calls.from || !owner;
    const attribution = !isOfRequests ? 'own' : isServed ? 'served' : callee ? 'call' : 'outbound';
    const role = {
      category,
      unit: spec.unit,
      factor: 1,
      inverted: spec.bad === 'down',
      side: null,
      tail: 1 - (spec.quantile ?? 0.5),
    };
    const group = `${series.name}${identify(series.labels).shared}\0${entity.name}`;
    const { times, values } = thinned(series);
    return [{ series, source, role, times, values, group, counter: false, entity, client, attribution }];
  });
}

/** The queries or commands of each store, cache, queue and pooler, for each second. */
export function throughputsOf(measures: Measure[], { entities }: SystemView): Map<Entity, Points> {
  const counted = measures.filter(
    ({ spec, owner }) =>
      spec.role === 'requests' && !spec.calls && owner && !['service', 'proxy'].includes(entities.layerOf(owner)),
  );
  const byOwner = [...groupBy(counted, ({ owner }) => owner)];
  return new Map(byOwner.flatMap(([owner, own]) => (owner ? [[owner, total(own.map(({ series }) => series))]] : [])));
}
