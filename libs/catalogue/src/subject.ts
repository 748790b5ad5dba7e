import type { AlertInput, Labels } from '@inquest/contracts';
import { LOOPBACK } from './addresses';
import { firstLabel, labelValue } from './labels';
import { hostOf, WORKLOAD_LABELS, workloadOf } from './workloads';

/**
 * The usual names of programs that report on something else. One that serves requests is a service, whatever its name.
 */
export const EXPORTER =
  /(^|[-_/])(exporter|kube-state-metrics|cadvisor|kubelet|pushgateway|kubernetes-(nodes|pods))($|[-_])/i;
/** A probe acts like a user, so any service may be the cause of what it sees. */
const PROBE = /blackbox|(^|[-_/])probes?($|[-_/])/i;
const REPORTER = new RegExp(`${EXPORTER.source}|${PROBE.source}`, 'i');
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
  /**
   * The service that a label names. If that label holds an exporter's name, this is the workload that the exporter
   * describes. It is never a guess from a pod or a job alone.
   */
  service: string | undefined;
  /** Its service and its workload, with the most reliable name first. The job is used when it has neither. */
  services: string[];
  /** Every name that may be its service's, exporters included. Telemetry can show that an exporter is a service. */
  candidates: string[];
  /** Whether a probe raised it. */
  isProbe: boolean;
  /** Whether `services` came from the job alone. A job may also be named after a store or a proxy. */
  byJob: boolean;
  /** Whether the service is a Job or a CronJob, whose runs each have their own name. */
  isRun: boolean;
  cluster: string | undefined;
  namespace: string | undefined;
  /**
   * The scrape target or the probed address. It is unset for a target that only reports on others, such as
   * kube-state-metrics.
   */
  address: string | undefined;
  hosts: string[];
  /** The one host under whose name metrics would describe it. Unlike in `hosts`, that may be `localhost`. */
  machine: string | undefined;
  /** A mount point on those hosts. */
  disk: string | undefined;
  /** Volumes, databases, queues, probed sites and exporters' targets. */
  resources: { kind: string; name: string }[];
}

/** What is known of an alert apart from its labels. */
interface Hints {
  /** A service that the caller named. It takes the place of the label. */
  service?: string | null;
  ownerOfPod?: (pod: string) => string;
}

const isName = (name: string | undefined): name is string => Boolean(name);

const distinctNames = (names: (string | undefined)[], except: RegExp): string[] =>
  names.filter((name, at): name is string => isName(name) && names.indexOf(name) === at && !except.test(name));

/** The team that the labels name. */
export const ownerIn = (labels: Labels): string | undefined => firstLabel(labels, OWNER_LABELS);

/** Lists the names that labels give a service, with the most reliable first. Some may be an exporter's name. */
export function serviceNamesIn(labels: Partial<Labels>, ownerOfPod: (pod: string) => string = workloadOf): string[] {
  const { service, pod, job } = labels;
  return [service, firstLabel(labels, WORKLOAD_LABELS), pod && ownerOfPod(pod), job].filter(isName);
}

/** Whether the job scrapes one service or store, and is therefore its name. */
function namesAService(job: string, instance: string): boolean {
  if (MACHINE_PORT.test(instance) || URL_HOST.test(instance)) return false;
  return ![EXPORTER, PROBE, MIXED_JOB, MACHINE_JOB].some((pattern) => pattern.test(job));
}

function resourcesIn(labels: Labels): AlertSubject['resources'] {
  const resources: AlertSubject['resources'] = [];
  for (const kind of RESOURCE_LABELS) if (labels[kind]) resources.push({ kind, name: labels[kind] });
  return resources;
}

type Naming = Pick<AlertSubject, 'service' | 'services' | 'candidates' | 'isProbe' | 'isRun'>;

/** Reads the names that an alert's labels give its service, apart from the job. */
function namingOf(labels: Labels, hints: Hints): Naming {
  const service = hints.service || labelValue('service', labels);
  const pod = labelValue('pod', labels);
  const workload = firstLabel(labels, WORKLOAD_LABELS);
  const run = labels.cronjob || labels.job_name?.replace(RUN_NUMBER, '');
  const candidates = serviceNamesIn({ service, workload, pod }, hints.ownerOfPod);
  const services = distinctNames([...candidates, labels.kube_deployment, run], REPORTER);
  const isProbe = PROBE.test(service ?? '') || PROBE.test(labels.job ?? '');
  const isExporter = EXPORTER.test(service ?? '');
  return { service: isExporter ? services[0] : service, services, candidates, isProbe, isRun: Boolean(run) };
}

/** Works out what an alert is about. Intake, grouping, the choice of what to read and the engine all ask here. */
export function subjectOf(labels: Labels, hints: Hints = {}): AlertSubject {
  const { job = '', instance = '' } = labels;
  const { service, services: named, candidates, isProbe, isRun } = namingOf(labels, hints);
  const node = labelValue('node', labels);
  const byJob = named.length === 0 && job !== '' && namesAService(job, instance);

  const address = RELAY.test(job) ? '' : instance;
  const site = URL_HOST.exec(address)?.[1];
  const hosts = [site ? '' : hostOf(address), node, ...HOST_LABELS.map((label) => labels[label])];
  const resources = resourcesIn(labels);
  if (site) resources.push({ kind: 'site', name: site });
  const watchesAStore = /exporter/i.test(job) && !isProbe && !MACHINE_JOB.test(job);
  if (watchesAStore && address && !site && !named.length && !MACHINE_PORT.test(address))
    resources.push({ kind: 'target', name: address });

  return {
    service,
    // Prometheus gives a service that pushes OTLP the job `namespace/name`.
    services: byJob ? [job.slice(job.lastIndexOf('/') + 1) || job] : named,
    candidates: job ? [...candidates, job] : candidates,
    isProbe,
    byJob,
    isRun,
    cluster: labelValue('cluster', labels),
    namespace: labelValue('namespace', labels),
    address: address || undefined,
    hosts: distinctNames(hosts, LOOPBACK),
    machine: isProbe ? undefined : (node ?? labels.host ?? (hostOf(instance) || undefined)),
    disk: labels.mountpoint || undefined,
    resources,
  };
}

/** The `service` of an alert's subject, which the alert may also name in a field of its own. */
export const serviceOfAlert = ({ labels, service }: Pick<AlertInput, 'labels' | 'service'>): string | null =>
  namingOf(labels, { service }).service ?? null;
