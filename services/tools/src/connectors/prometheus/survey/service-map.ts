import { entryOf, groupBy } from '@inquest/analysis';
import { classicName, hostOf, metricsIn, spellingsOf, TECHNOLOGIES } from '@inquest/catalogue';
import type { Labels } from '@inquest/contracts';
import type { RawSeries } from '../api';
import { aggregate, selector } from '../promql/selector';
import type { Source } from '../source';
import { metricNames } from './inventory';
import { byWorkload } from './signal-queries';
import { serviceIn } from './ways';

/** Which services a server watches, and whom each calls, by their names. */
export interface ServiceMap {
  namespaces: Map<string, Set<string>>;
  /** Callees may also be stores, or workloads that nothing scrapes. */
  callees: Map<string, Set<string>>;
  /** Those that are seen to call another of the services, and not only a store. */
  calling: Set<string>;
  /** The namespaces that the addresses of a callee name. A store's exporter seldom has the store's own name. */
  addressedIn: Map<string, Set<string>>;
}

/** A server with no more services than this is read whole. */
const FEW_SERVICES = 60;
/** What is down or idle now is on the map too. */
const LOOK_BACK = '1h';
const MAX_CALL_METRICS = 1000;
const CALLS = TECHNOLOGIES.flatMap(({ signals }) =>
  Object.values(signals).filter(({ calls, role }) => calls && role === 'requests'),
);
const KNOWN_CALL_METRICS = new Set(CALLS.flatMap(({ query }) => metricsIn(query)));
const STORE_LABELS = CALLS.flatMap(({ calls }) => (calls?.store && calls.to.length ? (calls.system ?? []) : []));
const SERVICE_GRAPH = /service_?graph_request_total$/;
const NOT_A_COUNT = /_(bucket|sum|max|created)$|size|bytes/;
/** A short name, or one in a cluster's own DNS. Anything else may be a third party's. */
const IN_CLUSTER = /^([a-z][\w-]*)(?:\.([\w-]+)\.svc\b.*)?$/i;

const lately = (metrics: string[], matchers: string[]): string =>
  `last_over_time(${selector(metrics, matchers)}[${LOOK_BACK}])`;

function readTargets({ api, conventions, scope }: Source, time: number): Promise<RawSeries[]> {
  const by = [...conventions.placeLabels(), ...conventions.namesOf('pod'), ...conventions.present(['instance'])];
  const targets = ['up', 'target_info'].map((metric) => aggregate('group', by, lately([metric], scope)));
  return api.instant(targets.join(' or '), time);
}

/** The caller's labels, and the names or addresses that its series give for the other end. */
async function readCalls(source: Source, time: number): Promise<{ labels: Labels; peers: string[] }[]> {
  const { api, conventions, scope } = source;
  const countsCalls = (name: string): boolean =>
    KNOWN_CALL_METRICS.has(classicName(name)) ||
    SERVICE_GRAPH.test(name) ||
    (!NOT_A_COUNT.test(name) && conventions.peerLabelsOf(name).length > conventions.peerLabelsOf('').length);
  const metrics = (await metricNames(source, scope)).filter(countsCalls).slice(0, MAX_CALL_METRICS);
  if (!metrics.length) return [];
  const places = [...conventions.placeLabels(), ...conventions.namesOf('client')];
  const peers = [
    ...conventions.peerLabelsOf('client_'),
    ...conventions.spellingsOf(CALLS.flatMap(({ calls }) => calls?.to ?? [])),
  ].filter((label) => !places.includes(label));
  const by = [...places, ...peers, ...conventions.spellingsOf(STORE_LABELS)];
  const ofPods = aggregate('group', [...by, ...conventions.namesOf('pod')], lately(metrics, scope));
  const found = await api.instant(conventions.present(['pod']).length ? byWorkload('group', by, ofPods) : ofPods, time);
  return found.map(({ labels }) => ({ labels, peers: peers.flatMap((label) => labels[label] ?? []) }));
}

async function drawMap(source: Source, time: number): Promise<ServiceMap | null> {
  const targets = (await readTargets(source, time)).flatMap(({ labels }) => {
    const name = serviceIn(source, labels);
    const { namespace = '', instance = '' } = source.conventions.translate(labels);
    return name ? [{ name, namespace, host: hostOf(instance) }] : [];
  });
  const map: ServiceMap = { namespaces: new Map(), callees: new Map(), calling: new Set(), addressedIn: new Map() };
  for (const { name, namespace } of targets) entryOf(map.namespaces, name, () => new Set()).add(namespace);
  if (map.namespaces.size <= FEW_SERVICES || source.api.isStrict) return null;

  const storeLabels = source.conventions.spellingsOf(STORE_LABELS);
  const byHost = groupBy(targets, ({ host }) => host);
  const namesOf = (peer: string): string[] => [
    ...[peer, ...spellingsOf(peer)].filter((name) => map.namespaces.has(name)).slice(0, 1),
    ...(byHost.get(hostOf(peer)) ?? []).map(({ name }) => name),
    ...(IN_CLUSTER.exec(hostOf(peer))?.slice(1, 2) ?? []),
  ];
  for (const { labels, peers } of await readCalls(source, time)) {
    const caller = source.conventions.valueOf('client', labels) ?? serviceIn(source, labels);
    if (!caller) continue;
    const callees = entryOf(map.callees, caller, () => new Set());
    const called = peers.flatMap(namesOf).filter((callee) => callee !== caller);
    for (const callee of called) callees.add(callee);
    for (const [, name = '', namespace] of peers.map((peer) => IN_CLUSTER.exec(hostOf(peer)) ?? [])) {
      if (namespace) entryOf(map.addressedIn, name, () => new Set()).add(namespace);
    }
    const isStore = storeLabels.some((label) => labels[label]);
    if (!isStore && called.some((callee) => map.namespaces.has(callee))) map.calling.add(caller);
  }
  return map;
}

/**
 * Null for a server with few services. It is kept for some minutes. A call that is newer still shows in its caller's
 * metrics, and the closer look follows it.
 */
export function readServiceMap(source: Source): Promise<ServiceMap | null> {
  const { api, period, scope } = source;
  return api.keepDiscovery(`services ${scope.join()}`, period.to, () => drawMap(source, period.to));
}
