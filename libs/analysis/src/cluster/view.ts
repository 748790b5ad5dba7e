import { workloadOf } from '@inquest/catalogue';
import type { AlertInput } from '@inquest/contracts';
import type { ClusterView } from './fault';
import { Calls } from './model/calls';
import { Cluster } from './model/cluster';
import { hostsIn } from './model/log-signs';
import { objectNamedBy } from './model/scope';
import type { ClusterState, Workload } from './model/state';

export interface Question {
  alert: AlertInput | null;
  service: string | null;
  query: string | null;
}

function workloadsOf(cluster: Cluster, candidates: Workload[], kind: string, name: string): Workload[] {
  if (kind === 'Node' || kind === 'ResourceQuota') return [];
  const target = cluster.state.autoscalers?.find(
    (one) => kind === 'HorizontalPodAutoscaler' && one.name === name,
  )?.target;
  const isIt = (workload: Workload): boolean => {
    const pods = cluster.podsOf(workload);
    if (kind === 'PersistentVolumeClaim') return pods.some((pod) => cluster.specOf(pod).claims.includes(name));
    if (kind === 'Pod') return pods.some((pod) => pod.name === name);
    return workload.name === (target?.name ?? name) || workload.parent === name;
  };
  const found = candidates.filter(isIt);
  // The pod of an alert may have been replaced since.
  return found.length || kind !== 'Pod' ? found : candidates.filter((one) => one.name === workloadOf(name));
}

function askedAbout(cluster: Cluster, { alert, service, query }: Question): Workload[] {
  const { focus } = cluster.state;
  const candidates = focus ? cluster.workloadsIn(focus) : cluster.workloads;
  const named = objectNamedBy(alert);
  if (named) return workloadsOf(cluster, candidates, named.kind, named.name);
  const given = service ?? alert?.service;
  const words = given ? [given] : hostsIn(query ?? '').filter((word) => word !== focus);
  return candidates.filter(({ name, parent }) => words.includes(parent ?? name));
}

export function clusterViewOf(state: ClusterState, question: Question): ClusterView {
  const cluster = new Cluster(state);
  return {
    cluster,
    calls: new Calls(cluster),
    asked: new Set(askedAbout(cluster, question)),
    named: objectNamedBy(question.alert),
  };
}
