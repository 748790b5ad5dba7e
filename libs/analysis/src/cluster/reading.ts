import { revisedAt } from './checks/addresses';
import type { ClusterView } from './fault';
import { isLive } from './model/cluster';
import type { ClusterState, Pod, Workload } from './model/state';
import { clusterViewOf, type Question } from './view';

// What the checks will want beyond the objects of one namespace. The connector asks, and fetches it.

export interface WantedLog {
  pod: Pod;
  container: string;
  /** The log is of a run that has ended. */
  ended: boolean;
  /** Another run has replaced that one, or is waiting to. */
  previous: boolean;
}

const RELATED_NAMESPACES = 4;
const LOGS = 60;
const PODS_PER_WORKLOAD = 2;

/**
 * The namespaces that the one in question depends on: `kube-system`, those that it calls, and those whose webhooks
 * refuse it.
 */
export function relatedNamespaces(state: ClusterState): string[] {
  const { calls } = clusterViewOf(state, { alert: null, service: null, query: null });
  const called = calls.all.flatMap(({ wanted }) => wanted?.namespace ?? []);
  const routed = (state.routes ?? []).flatMap(({ backends }) => backends.map(({ namespace }) => namespace));
  const refusing = state.events.flatMap(({ message }) => /calling webhook.*\.([\w-]+)\.svc/.exec(message)?.[1] ?? []);
  const exists = (name: string): boolean => state.namespaces?.some((one) => one.name === name) ?? true;
  return [...new Set(['kube-system', ...refusing, ...called, ...routed])]
    .filter((name) => name !== state.focus && exists(name))
    .slice(0, RELATED_NAMESPACES);
}

function logsOfUnhealthy({ cluster }: ClusterView, workload: Workload): WantedLog[] {
  const ofPod = (pod: Pod): WantedLog[] =>
    pod.containers.flatMap(({ name: container, ready, runningSince, waiting, ended }): WantedLog[] => {
      const hasDied = ended && (ended.exitCode !== 0 || (!ready && isLive(pod))) && cluster.now - ended.at < 1_800_000;
      return [
        ...(hasDied ? [{ pod, container, ended: true, previous: Boolean(runningSince ?? waiting) }] : []),
        ...(runningSince && !ready ? [{ pod, container, ended: false, previous: false }] : []),
      ];
    });
  return cluster
    .podsOf(workload)
    .filter(({ deletedAt }) => !deletedAt)
    .sort((a, b) => Number(a.ready) - Number(b.ready))
    .map(ofPod)
    .filter((logs) => logs.length)
    .slice(0, PODS_PER_WORKLOAD)
    .flat();
}

function logOfReady({ cluster }: ClusterView, workload: Workload): WantedLog[] {
  const pod = cluster.livePodsOf(workload).find(({ ready }) => ready);
  const containers = pod ? cluster.specOf(pod).containers.filter(({ role }) => role === 'main') : [];
  const main =
    containers.find(({ addresses }) => addresses.length) ?? containers.find(({ name }) => !/proxy$/.test(name));
  return pod && main ? [{ pod, container: main.name, ended: false, previous: false }] : [];
}

/**
 * The logs to read, the most useful first: those of unhealthy containers, and then those of ready ones, which may still
 * fail every request.
 */
export function logsWorthReading(state: ClusterState, question: Question): WantedLog[] {
  const view = clusterViewOf(state, question);
  const { cluster, calls, asked } = view;
  const near = new Set([...asked, ...[...asked].flatMap((workload) => calls.dependenciesOf(workload))]);
  const isInFocus = ({ namespace }: Workload): boolean =>
    state.focus ? namespace === state.focus : !namespace.startsWith('kube-');
  const dangles = (workload: Workload): boolean =>
    calls.from(workload).some(({ wanted, service }) => wanted && !service);
  const priorityOf = (workload: Workload): number =>
    8 * Number(near.has(workload)) +
    4 * Number(isInFocus(workload)) +
    2 * Number(dangles(workload)) +
    Number(calls.from(workload).length > 0);
  const ordered = cluster.workloads.toSorted((a, b) => priorityOf(b) - priorityOf(a) || revisedAt(b) - revisedAt(a));
  return [
    ...ordered.flatMap((workload) => logsOfUnhealthy(view, workload)),
    ...ordered.filter((workload) => near.has(workload) || isInFocus(workload)).flatMap((one) => logOfReady(view, one)),
  ].slice(0, LOGS);
}
