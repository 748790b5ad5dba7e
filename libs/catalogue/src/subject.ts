import type { Labels } from '@inquest/contracts';
import { LOOPBACK } from './addresses';
import { labelValue } from './labels';
import { hostOf, WORKLOAD_LABELS, workloadOf } from './workloads';

/**
 * The usual names of programs that report on something else. One that serves requests is a service, whatever its name.
 */
export const EXPORTER =
  /(^|[-_/])(exporter|kube-state-metrics|cadvisor|kubelet|pushgateway|kubernetes-(nodes|pods))($|[-_])/i;
/** A probe acts like a user, so any service may be the cause of what it sees. */
const PROBE = /blackbox|(^|[-_/])probes?($|[-_/])/i;
/** These report on a whole cluster from one address. */
const RELAY = /kube-state-metrics|pushgateway/;
/** Each of these jobs scrapes many unrelated services. */
const MIXED_JOB = /^(kubernetes[-_].*|federat\w+|consul[-_]\w+|file[-_]sd|docker|otel[-_]collector)$/i;
const MACHINE_JOB = /(^|[-_/])(nodes?|windows|hosts?|machines?|servers|vms?)([-_]?exporter)?$|kubelet|cadvisor/i;
/** The ports of the node exporter and the Windows exporter. */
const MACHINE_PORT = /:(9100|9182)$/;
const URL_HOST = /^[a-z][a-z+]*:\/\/([^/?#]+)/i;
/** A CronJob names each run after the minute for which it was scheduled. */
const RUN_NUMBER = /-\d{8,}$/;

const HOST_LABELS = ['nodename', 'host', 'hostname', 'server_name', 'InstanceId'];
const RESOURCE_LABELS = [
  'persistentvolumeclaim',
  'persistentvolume',
  'datname',
  'database',
  'queue',
  'topic',
  'consumergroup',
  'entity',
  'DBInstanceIdentifier',
  'DBClusterIdentifier',
  'LoadBalancer',
  'FunctionName',
  'QueueName',
];
const OWNER_LABELS = ['team', 'owner', 'squad', 'label_team', 'label_owner'];

/** What an alert's labels say that it is about. */
export interface AlertSubject {
  /** Its service and its workload, with the most reliable name first. The job is used when it has neither. */
  services: string[];
  /** Whether `services` came from the job alone. A job may also be named after a store or a proxy. */
  byJob: boolean;
  /** Whether the service is a Job or a CronJob, whose runs each have their own name. */
  isRun: boolean;
  namespace: string | undefined;
  /**
   * The scrape target or the probed address. It is unset for a target that only reports on others, such as
   * kube-state-metrics.
   */
  address: string | undefined;
  hosts: string[];
  /** A mount point on those hosts. */
  disk: string | undefined;
  /** Volumes, databases, queues, probed sites and exporters' targets. */
  resources: { kind: string; name: string }[];
}

const firstOf = (labels: Labels, names: string[]): string | undefined =>
  names.map((name) => labels[name]).find(Boolean);

export const isProbe = ({ service, job }: Labels): boolean =>
  [service, job].some((reporter) => reporter && PROBE.test(reporter));

/** The team that the labels name. */
export const ownerIn = (labels: Labels): string | undefined => firstOf(labels, OWNER_LABELS);

/** Copies an alert's labels and adds `service`, `pod` and `node`, whatever its source calls them. */
export function withPlainNames(labels: Labels): Labels {
  const plain = { ...labels };
  for (const meaning of ['service', 'pod', 'node'] as const) {
    const value = labelValue(meaning, labels);
    if (value) plain[meaning] = value;
  }
  return plain;
}

/** Lists the names that labels give a service, with the most reliable first. Some may be an exporter's name. */
export function serviceNamesIn(labels: Labels, ownerOfPod: (pod: string) => string = workloadOf): string[] {
  const { service, pod, job } = labels;
  const names = [service, firstOf(labels, WORKLOAD_LABELS), pod && ownerOfPod(pod), job];
  return names.filter((name): name is string => Boolean(name));
}

/** Whether the job scrapes one service or store, and is therefore its name. */
function namesAService(job: string, instance: string): boolean {
  if (MACHINE_PORT.test(instance) || URL_HOST.test(instance)) return false;
  return ![EXPORTER, PROBE, MIXED_JOB, MACHINE_JOB].some((pattern) => pattern.test(job));
}

export function subjectOf(given: Labels): AlertSubject {
  const labels = withPlainNames(given);
  const { job = '', instance = '' } = labels;
  const run = labels.cronjob || labels.job_name?.replace(RUN_NUMBER, '');
  const named = [...serviceNamesIn({ ...labels, job: '' }), labels.kube_deployment, run].filter(
    (name): name is string => !!name && !EXPORTER.test(name) && !PROBE.test(name),
  );
  const byJob = named.length === 0 && job !== '' && namesAService(job, instance);
  const address = RELAY.test(job) ? '' : instance;
  const site = URL_HOST.exec(address)?.[1];
  const hosts = [site ? '' : hostOf(address), labels.node, ...HOST_LABELS.map((label) => labels[label])];

  const resources = RESOURCE_LABELS.flatMap((kind) => (labels[kind] ? [{ kind, name: labels[kind] }] : []));
  if (site) resources.push({ kind: 'site', name: site });
  const watchesAStore = /exporter/i.test(job) && !isProbe(labels) && !MACHINE_JOB.test(job);
  if (watchesAStore && address && !site && !named.length && !MACHINE_PORT.test(address))
    resources.push({ kind: 'target', name: address });

  return {
    // Prometheus gives a service that pushes OTLP the job `namespace/name`.
    services: byJob ? [job.slice(job.lastIndexOf('/') + 1) || job] : [...new Set(named)],
    byJob,
    isRun: Boolean(run),
    namespace: labelValue('namespace', labels),
    address: address || undefined,
    hosts: [...new Set(hosts)].filter((host): host is string => !!host && !LOOPBACK.test(host)),
    disk: labels.mountpoint || undefined,
    resources,
  };
}
