import { LABEL_NAMES, workloadOf } from '@inquest/catalogue';
import type { Labels } from '@inquest/contracts';
import { firstOf, labelOf, serviceOf } from '../alerts/reading';

/** Their names are on the alerts that they report, but they are not what is broken. */
const EXPORTER = /exporter|kube-state-metrics|kubelet|cadvisor|pushgateway/;
/** These report on a whole cluster from one address. */
const RELAY = /kube-state-metrics|pushgateway/;
const HEARTBEAT = /^(?:watchdog|dead_?man'?s?_?(?:switch|snitch)|heartbeat|infoinhibitor|alwaysfiring)$/i;

const WORKLOADS = ['deployment', 'statefulset', 'daemonset', 'cronjob', 'workload', 'kube_deployment'];
const HOSTS = ['node', 'nodename', 'kubernetes_node', 'host', 'hostname', 'server_name', 'InstanceId'];
const RESOURCES = ['persistentvolumeclaim', 'datname', 'database', 'queue', 'topic', 'consumergroup', 'entity'];
const AWS_RESOURCES = ['DBInstanceIdentifier', 'DBClusterIdentifier', 'LoadBalancer', 'FunctionName', 'QueueName'];
const SCOPES = {
  // In metrics, `cluster_name` is often a store's own cluster, so the catalogue leaves it out.
  cluster: ['cluster', 'cluster_name', ...LABEL_NAMES.cluster],
  environment: ['env', 'environment'],
};

/** Always firing, to prove that alerting works. */
export const isHeartbeat = (name: string): boolean => HEARTBEAT.test(name);

export function scopeOf(labels: Labels): [string, string][] {
  const scope: [string, string][] = [];
  for (const name of ['cluster', 'environment'] as const) {
    const value = firstOf(labels, SCOPES[name]);
    if (value) scope.push([name, value]);
  }
  return scope;
}

function servicesIn(labels: Labels): string[] {
  const names = [serviceOf(labels), firstOf(labels, WORKLOADS), workloadOf(labelOf('pod', labels) ?? '')];
  return names.filter((name): name is string => !!name && !EXPORTER.test(name));
}

export const serviceIn = (labels: Labels): string | null => servicesIn(labels)[0] ?? null;

export interface Entities {
  services: string[];
  /** Two services of one name in different namespaces are different things. Empty when it is not known. */
  namespace: string;
  /** Hosts, volumes, queues and the like, each as `kind:name`. */
  others: string[];
}

export function entitiesOf(labels: Labels): Entities {
  const others: string[] = [];
  const address = RELAY.test(labels.job ?? '') ? undefined : labels.instance?.replace(/:\d+$/, '');
  if (address && !/^(?:localhost|127\.0\.0\.1)$/.test(address)) others.push(`host:${address}`);
  for (const name of HOSTS) if (labels[name]) others.push(`host:${labels[name]}`);
  for (const name of RESOURCES) if (labels[name]) others.push(`${name}:${labels.namespace ?? ''}/${labels[name]}`);
  for (const name of AWS_RESOURCES) if (labels[name]) others.push(`${name}:${labels[name]}`);
  const namespace = labelOf('namespace', labels) ?? '';
  return { services: servicesIn(labels), namespace: namespace.length > 253 ? '' : namespace, others };
}
