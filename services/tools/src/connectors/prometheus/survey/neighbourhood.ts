import type { MetricSeries } from '@inquest/analysis';
import { hostOf, type Technology, technologyById } from '@inquest/catalogue';
import type { Subject } from '@inquest/contracts';
import { EgressError } from '@inquest/egress';
import type { Source } from '../source';
import { findKnownNames, findNames, type Names } from './inventory';
import { around, beneath, MAX_NEIGHBOURS, namespacesOf, namespacesWithStoresFor, withDeclared } from './neighbours';
import type { PartialSurveys } from './partial-surveys';
import { readServiceMap, type ServiceMap } from './service-map';
import {
  alertingService,
  serviceIn,
  type Way,
  waysToMention,
  waysToName,
  waysToNameMachines,
  waysToNameTargets,
  wayToNameNamespaces,
} from './ways';

/** The part of a large system that can bear on an alert. */
export interface Neighbourhood {
  map: ServiceMap;
  services: string[];
}

const MAX_MACHINES = 50;
/** Of the metrics that no technology knows, those further down wait for the closer look. */
const LAST_RANK = 3;

const isOfServices = ({ entity }: Technology): boolean => entity.kind === 'service';
const isProxy = ({ entity }: Technology): boolean => entity.layer === 'proxy';
const isStore = ({ entity }: Technology): boolean => ['pooler', 'cache', 'queue', 'store'].includes(entity.layer);
const isHost = ({ entity }: Technology): boolean => entity.layer === 'host';

/** An alert may also bear the name of a store's exporter, a probe or a worker, whose causes no call leads to. */
async function servesRequests(source: Source, services: string[]): Promise<boolean> {
  const lists = await Promise.all(
    waysToName(source, services).map(({ only }) => findNames(source, [...source.scope, ...only])),
  );
  const technologies = lists.flatMap((names) => names.technologies);
  const countsRequests = (technology: Technology): boolean =>
    isOfServices(technology) && Object.values(technology.signals).some(({ role }) => role === 'requests');
  return (
    technologies.every((technology) => technology.entity.layer === 'service' || isProxy(technology)) &&
    (technologies.some(countsRequests) || lists.some(({ families }) => families.some(({ rank }) => rank === 0)))
  );
}

/** Undefined where everything is to be read: the system is small, or the alert is not about one part of it. */
export async function findNeighbourhood(source: Source, subject: Subject): Promise<Neighbourhood | undefined> {
  const [own] = alertingService(source, subject);
  if (!own || source.api.isStrict) return undefined;
  // A server that cannot give the map is read whole, so nothing is lost.
  const drawn = await readServiceMap(source).catch((error: unknown) => {
    if (error instanceof EgressError) return null;
    throw error;
  });
  if (!drawn?.namespaces.has(own)) return undefined;
  const map = withDeclared(drawn, subject.declarations ?? []);
  const pod = source.conventions.valueOf('pod', subject.alert?.labels ?? {});
  const services = around(map, [own, ...(pod ? [serviceIn(source, { pod }) ?? own] : [])]);
  if (services.length > MAX_NEIGHBOURS) return undefined;
  const key = `serves ${own} ${source.scope.join()}`;
  const serves = await source.api.keepDiscovery(key, source.period.to, () => servesRequests(source, [own]));
  return serves ? { map, services } : undefined;
}

/** What some services have under one way of naming them. */
interface Mention {
  way: Way;
  names: Names;
}

function findMentions(source: Source, services: string[]): Promise<Mention[]> {
  const ways = waysToMention(source, services);
  return Promise.all(
    ways.map(async (way) => ({ way, names: await findNames(source, [...source.scope, ...way.only]) })),
  );
}

/** Reads each service as a whole, with its replicas combined. */
async function readServices(surveys: PartialSurveys, mentions: Mention[]): Promise<void> {
  const parts = mentions.flatMap(({ way, names }) => {
    const technologies = names.technologies.filter((technology) => isOfServices(technology) || isProxy(technology));
    const families = names.families.filter(({ rank }) => rank <= LAST_RANK);
    // Where only a pod's name says whose a series is, combining replicas would combine services too.
    const apart = technologies.filter(({ entity }) => way.isByPod && !entity.ofPod);
    const combined = technologies.filter((technology) => !apart.includes(technology));
    return [
      surveys.read({ ...names, technologies: combined, families: way.isByPod ? [] : families }, 'around', way),
      surveys.read({ ...names, technologies: apart, families: way.isByPod ? families : [] }, 'wide', way),
    ];
  });
  await Promise.all(parts);
}

/** Reads the machines on which the things behind these series run. */
async function readMachines(surveys: PartialSurveys, metrics: MetricSeries[]): Promise<void> {
  const { source } = surveys;
  const named = [
    ...metrics.flatMap(({ labels }) => labels.node ?? []),
    ...metrics.flatMap(({ labels: { address, instance } }) => [address ?? [], instance ?? []].flat()),
  ];
  const machines = [...new Set(named.map(hostOf))].slice(0, MAX_MACHINES).sort();
  if (!machines.length) return;
  const all = await findKnownNames(source, isHost);
  const ways = all.technologies.length ? waysToNameMachines(source, machines) : [];
  const mentions = await Promise.all(
    ways.map(async (way) => ({ way, names: await findKnownNames(source, isHost, way.only) })),
  );
  await Promise.all(mentions.map(({ way, names }) => surveys.read(names, 'wide', way)));
}

/** An exporter that stops answering is all that shows of a frozen store. */
async function readExporters(surveys: PartialSurveys, metrics: MetricSeries[]): Promise<void> {
  const { source } = surveys;
  const instances = [...new Set(metrics.flatMap(({ labels }) => labels.instance ?? []))].sort();
  if (!instances.length) return;
  const names = await findKnownNames(source, ({ id }) => id === 'process');
  const technologies = names.technologies.map((technology) => ({
    ...technology,
    signals: Object.fromEntries(
      Object.entries(technology.signals).filter(([id]) => id === 'up' || id === 'scrapeTime'),
    ),
  }));
  const ways = waysToNameTargets(source, instances);
  await Promise.all(ways.map((way) => surveys.read({ ...names, technologies }, 'wide', way)));
}

/** The names of what any service may use without saying so: stores, queues, proxies and probes. */
export const findCommonNames = (source: Source): Promise<Names> =>
  findKnownNames(source, (technology) => !isOfServices(technology) && !isHost(technology));

/** Undefined where the stores of every namespace are read. */
export function wayToNameStores(source: Source, { map, services }: Neighbourhood): Way | undefined {
  const namespaces = namespacesWithStoresFor(map, services);
  return namespaces && wayToNameNamespaces(source, namespaces);
}

/** Reads the services of a neighbourhood, and the `common` things that they may use. */
export async function readNeighbourhood(
  surveys: PartialSurveys,
  { map, services }: Neighbourhood,
  common: Names,
): Promise<void> {
  const { source } = surveys;
  const mentions = await findMentions(source, services);
  const nearby = mentions.flatMap(({ names }) => names.technologies);
  const technologies = common.technologies.filter(({ id }) => !nearby.some((one) => isProxy(one) && one.id === id));
  const among = wayToNameStores(source, { map, services });
  const stores = among ? technologies.filter(isStore) : [];
  const [, ...metrics] = await Promise.all([
    readServices(surveys, mentions),
    surveys.read({ ...common, technologies: stores }, 'wide', among),
    surveys.read({ ...common, technologies: technologies.filter((one) => !stores.includes(one)) }, 'wide'),
  ]);
  if (stores.length) {
    source.api.addGap({
      en: "The stores and queues in other teams' namespaces were not read.",
      zh: '未读取其他团队命名空间中的存储和队列。',
    });
  }
  const exported = metrics.flat().filter(({ technology = '' }) => technologyById(technology)?.entity.exporter);
  const namespaces = namespacesOf(map, services);
  const isNear = ({ labels }: MetricSeries): number => Number(namespaces.has(labels.namespace ?? ''));
  const nearestFirst = exported.toSorted((a, b) => isNear(b) - isNear(a));
  await Promise.all([readExporters(surveys, exported), readMachines(surveys, nearestFirst)]);
  const read = services.filter((service) => map.namespaces.has(service)).length;
  source.api.addGap({
    en: `Of the ${map.namespaces.size} services and jobs that have metrics, the survey read the ${read} that are connected to the alert.`,
    zh: `在有指标的 ${map.namespaces.size} 个服务和任务中，巡查只读取了与告警相连的 ${read} 个。`,
  });
}

/** Reads the machines of the replicas that a closer look has found, and what the suspects stand on that is still unread. */
export async function readBeyond(
  surveys: PartialSurveys,
  { map, services }: Neighbourhood,
  suspects: string[],
): Promise<void> {
  await readMachines(surveys, surveys.whole.metrics);
  const unread = beneath(map, suspects).filter((service) => !services.includes(service));
  if (unread.length > MAX_NEIGHBOURS) {
    surveys.source.api.addGap({
      en: `The ${unread.length} further services that ${suspects.join(', ')} may call were not read.`,
      zh: `${suspects.join('、')} 可能调用的另外 ${unread.length} 个服务未被读取。`,
    });
  } else if (unread.length) await readServices(surveys, await findMentions(surveys.source, unread));
}
