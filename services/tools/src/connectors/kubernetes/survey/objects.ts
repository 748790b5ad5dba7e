import type { Deployment, StatefulSet, DaemonSet } from 'kubernetes-types/apps/v1';
import type { Job } from 'kubernetes-types/batch/v1';
import type { Lease } from 'kubernetes-types/coordination/v1';
import type * as k8s from 'kubernetes-types/core/v1';
import type { EndpointSlice } from 'kubernetes-types/discovery/v1';
import {
  requestsOf,
  type Amounts,
  type ClusterState,
  type Event,
  type Node,
  type Pod,
  type Route,
  type Service,
  type Workload,
} from '@inquest/analysis/cluster';
import { namespacesFor } from '../api';
import { claimOf, nodeOf, quotaOf, storageClassOf, volumeOf } from '../reduce/capacity';
import { configMapOf } from '../reduce/config-maps';
import { metaOf, timeOf } from '../reduce/fields';
import { gatewayRouteOf, ingressOf, policyOf, serviceOf, type GatewayRoute } from '../reduce/network';
import { podOf, specOf, type Specs } from '../reduce/pods';
import { revisionOf, type Revision } from '../reduce/revisions';
import { autoscalerOf, daemonSetOf, deploymentOf, eventOf, jobOf, statefulSetOf } from '../reduce/workloads';
import { CONFIG_MAPS, LEASES } from '../resources';
import type { Places, Reader } from './reader';

/** Most of a cluster's events are these, and no check reads them. */
const ROUTINE = [
  'Scheduled',
  'Pulled',
  'Created',
  'Started',
  'SuccessfulCreate',
  'Completed',
  'SawCompletedJob',
  'Sync',
];
const EVENT_KINDS = /^(Pod|ReplicaSet|Deployment|StatefulSet|DaemonSet|Job|PersistentVolumeClaim)$/;
const CLUSTER: Places = [undefined];

type Namespaced =
  | 'pods'
  | 'workloads'
  | 'events'
  | 'services'
  | 'routes'
  | 'policies'
  | 'claims'
  | 'quotas'
  | 'serviceAccounts'
  | 'configMaps'
  | 'autoscalers';
export type Objects = Pick<ClusterState, Namespaced> & { revisions: Revision[] };

async function readWorkloads(reader: Reader, places: Places, specs: Specs): Promise<Workload[]> {
  const lists = await Promise.all([
    reader.all('deployments', places, (raw: Deployment) => deploymentOf(raw, specs)),
    reader.all('statefulsets', places, (raw: StatefulSet) => statefulSetOf(raw, specs)),
    reader.all('daemonsets', places, (raw: DaemonSet) => daemonSetOf(raw, specs)),
    reader.all('jobs', places, (raw: Job) => jobOf(raw, specs)),
  ]);
  return lists.flatMap((list) => list ?? []);
}

async function readServices(reader: Reader, places: Places): Promise<Service[] | undefined> {
  const services = await reader.all('services', places, serviceOf);
  const manual = services?.filter(
    ({ name, type, selector }) => type !== 'ExternalName' && name !== 'kubernetes' && !Object.keys(selector).length,
  );
  if (!manual?.length) return services;
  const slices = await reader.all('endpointslices', places, ({ metadata, endpoints }: EndpointSlice) => ({
    key: `${metadata?.namespace}/${metadata?.labels?.['kubernetes.io/service-name']}`,
    count: endpoints?.length ?? 0,
  }));
  for (const service of manual)
    service.endpoints = slices?.reduce(
      (sum, { key, count }) => sum + (key === `${service.namespace}/${service.name}` ? count : 0),
      0,
    );
  return services;
}

async function readRoutes(reader: Reader, places: Places, groups: Map<string, string>): Promise<Route[]> {
  const apiVersion = groups.get('gateway.networking.k8s.io');
  const ofGateways = (apiVersion ? ['HTTPRoute', 'GRPCRoute'] : []).map((kind) => {
    const resource = { apiVersion: apiVersion ?? '', kind, plural: `${kind.toLowerCase()}s`, namespaced: true };
    return reader.all(resource, places, (raw: GatewayRoute) => gatewayRouteOf(kind, raw));
  });
  const lists = await Promise.all([reader.all('ingresses', places, ingressOf), ...ofGateways]);
  return lists.flatMap((list) => list ?? []);
}

/** Reads ConfigMaps. Only the name is kept of one that no workload uses, and if no workload uses any, none is read. */
async function readConfigMaps(
  reader: Reader,
  workloads: Workload[],
  places: Places,
  specs: Specs,
): Promise<Objects['configMaps']> {
  const used = new Set(
    workloads.flatMap(({ namespace, spec }) =>
      (specs.all[spec]?.containers ?? []).flatMap(({ configMaps }) =>
        configMaps.map(({ name }) => `${namespace}/${name}`),
      ),
    ),
  );
  if (!used.size) return [];
  return reader.all(CONFIG_MAPS, places, (raw: k8s.ConfigMap) => {
    const meta = metaOf(raw);
    return used.has(`${meta.namespace}/${meta.name}`) ? configMapOf(raw) : { ...meta, changedKeys: [], addresses: [] };
  });
}

/**
 * Attributes the events of a Deployment's latest ReplicaSet, such as refused pods, to the Deployment. Older
 * ReplicaSets' are dropped.
 */
function ofWorkloads(events: Event[], revisions: Revision[]): Event[] {
  const latest = new Map<string, Revision>();
  for (const revision of revisions.toSorted((a, b) => a.number - b.number))
    latest.set(`${revision.namespace}/${revision.owner?.kind}/${revision.owner?.name}`, revision);
  const owners = new Map([...latest.values()].map(({ namespace, name, owner }) => [`${namespace}/${name}`, owner]));
  return events.flatMap((event) => {
    const { kind, namespace, name } = event.about;
    if (kind !== 'ReplicaSet') return EVENT_KINDS.test(kind) ? event : [];
    const owner = owners.get(`${namespace}/${name}`);
    return owner ? { ...event, about: { kind: owner.kind, name: owner.name, namespace } } : [];
  });
}

/** Throws if pods cannot be read, since nothing can be judged without them. */
export async function readNamespaces(
  reader: Reader,
  places: Places,
  specs: Specs,
  groups: Map<string, string>,
): Promise<Objects> {
  const fieldSelector = ROUTINE.map((reason) => `reason!=${reason}`).join(',');
  const [
    pods,
    workloads,
    events,
    sets,
    others,
    services,
    routes,
    policies,
    claims,
    quotas,
    serviceAccounts,
    autoscalers,
  ] = await Promise.all([
    reader.some('pods', places, (raw: k8s.Pod) => podOf(raw, specs)),
    readWorkloads(reader, places, specs),
    reader.some('events', places, eventOf, { fieldSelector }).catch((error: unknown) => reader.note('events', error)),
    reader.all('replicasets', places, revisionOf),
    reader.all('controllerrevisions', places, revisionOf),
    readServices(reader, places),
    readRoutes(reader, places, groups),
    reader.all('networkpolicies', places, policyOf),
    reader.all('persistentvolumeclaims', places, claimOf),
    reader.all('resourcequotas', places, quotaOf),
    reader.all('serviceaccounts', places, metaOf),
    reader.all('horizontalpodautoscalers', places, autoscalerOf),
  ]);
  const revisions = [...(sets ?? []), ...(others ?? [])];
  return {
    pods: pods.items,
    // If some pods were not read, a workload would seem to lack replicas, and a Service would seem to select nothing.
    workloads: pods.whole ? workloads : [],
    services: pods.whole ? services : undefined,
    events: ofWorkloads(events?.items ?? [], revisions),
    configMaps: await readConfigMaps(reader, workloads, places, specs),
    revisions,
    routes,
    policies,
    claims,
    quotas,
    serviceAccounts,
    autoscalers,
  };
}

/**
 * Merges two sets of objects. It returns undefined if the second lacks a kind that the first has, since those would
 * seem missing.
 */
export function joined(first: Objects, second: Objects): Objects | undefined {
  const kinds = (Object.keys(first) as (keyof Objects)[]).filter((kind) => first[kind]);
  // ConfigMaps are exempt, because no check treats an unlisted one as missing.
  if (kinds.some((kind) => !second[kind] && kind !== 'configMaps')) return undefined;
  const lists = kinds.map((kind) => [kind, [...(first[kind] ?? []), ...(second[kind] ?? [])]]);
  return Object.fromEntries(lists) as Objects;
}

/** Reads the objects that belong to no namespace. */
export async function readClusterWide(
  reader: Reader,
): Promise<Pick<ClusterState, 'nodes' | 'volumes' | 'storageClasses'>> {
  const [nodes, volumes, storageClasses] = await Promise.all([
    reader.all('nodes', CLUSTER, nodeOf),
    reader.all('persistentvolumes', CLUSTER, volumeOf),
    reader.all('storageclasses', CLUSTER, storageClassOf),
  ]);
  return { nodes, volumes, storageClasses };
}

/**
 * Reads the control plane's leases. They only confirm that a component is down, so being denied them is not reported as
 * a gap.
 */
export async function readLeases(reader: Reader): Promise<ClusterState['leases']> {
  if (!namespacesFor(reader.context).some((place) => !place || place === 'kube-system')) return undefined;
  const reduce = ({ metadata, spec }: Lease): { name: string; renewedAt: number } => ({
    name: metadata?.name ?? '',
    renewedAt: timeOf(spec?.renewTime) ?? 0,
  });
  const leases = await reader.aside('kube-system').all(LEASES, ['kube-system'], reduce);
  return leases?.filter(({ name }) => name.startsWith('kube-'));
}

/**
 * If some pod cannot be scheduled for lack of resources, this adds to each node the total requests of its pods in all
 * namespaces.
 */
export async function addRequests(reader: Reader, pods: Pod[], nodes: Node[]): Promise<void> {
  const isShort = pods.some(
    ({ node, unschedulable = '' }) => !node && /Insufficient|Too many pods/.test(unschedulable),
  );
  if (!isShort || namespacesFor(reader.context)[0]) return;
  const fieldSelector = 'status.phase!=Succeeded,status.phase!=Failed';
  const reduce = ({ spec }: k8s.Pod): { node?: string; requests: Amounts } => ({
    node: spec?.nodeName,
    requests: requestsOf(specOf(spec)),
  });
  const listing = await reader.some('pods', CLUSTER, reduce, { fieldSelector }).catch(() => undefined);
  if (!listing?.whole) return;
  const totals = new Map(nodes.map((node) => [node.name, (node.requested = {} as Amounts)]));
  for (const { node = '', requests } of listing.items) {
    const total = totals.get(node) ?? {};
    for (const [resource, amount] of Object.entries(requests)) total[resource] = (total[resource] ?? 0) + amount;
  }
}
