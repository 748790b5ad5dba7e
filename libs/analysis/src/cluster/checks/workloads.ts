import { groupBy } from '../../collections';
import { MINUTE } from '../../window';
import { describePod, faultIn, inNamespace, refOf, said, type Fault, type ClusterView } from '../fault';
import { conditionOf, isLive, type Cluster } from '../model/cluster';
import { hasLabels } from '../model/selectors';
import type { Pod, Workload } from '../model/state';
import { notCreated } from './creation';
import { faultOnNode, isJoining, isLeaving, nodeFault } from './nodes';
import { notStayingUp } from './running';
import { notScheduled } from './scheduling';
import { isRouted } from './services';
import { notStarting } from './starting';

/** Replicas fail in the same way, so only a few of the unhealthy ones are examined. */
const PODS_JUDGED = 5;
/** The longest back-off between the restarts of a container. */
const BACK_OFF = 5 * MINUTE;
const RECENT = 30 * MINUTE;

const DOUBTS = [undefined, 'likely', 'lead'];
export const bySureness = (a: Fault, b: Fault): number => DOUBTS.indexOf(a.doubt) - DOUBTS.indexOf(b.doubt);

/** A crash loop is ready for a moment at each start, so its restarts tell its age better than its conditions do. */
function unhealthySince(cluster: Cluster, pod: Pod): number {
  const restarts = Math.max(0, ...pod.containers.map((container) => container.restarts));
  if (restarts * BACK_OFF > (cluster.now - pod.createdAt) / 2) return pod.createdAt;
  const ends = pod.containers.flatMap(({ ended }) => (ended?.exitCode ? ended.at : []));
  const backOffs = cluster.eventsOf('Pod', pod, 'BackOff').map(({ first }) => first);
  return Math.min(
    pod.readySince && pod.ready && ends.length ? Math.max(...ends) : (pod.readySince ?? pod.createdAt),
    ...backOffs,
  );
}

function podFaults(view: ClusterView, workload: Workload, pod: Pod): Fault[] {
  const { cluster } = view;
  const node = cluster.nodes.find(({ name }) => name === pod.node);
  // A node that is not ready reports nothing of its pods, and one that comes or goes has no settled pods.
  if (node && (isJoining(cluster, node) || isLeaving(node))) return [];
  if (node && nodeFault(cluster, node) && conditionOf(node, 'Ready')?.status !== 'True') return [];
  const early = pod.node ? notStarting(cluster, workload, pod) : notScheduled(cluster, workload, pod);
  const faults = early ? [early] : notStayingUp(view, workload, pod);
  return faults.map((fault) => ({ since: unhealthySince(cluster, pod), ...fault }));
}

function evicted({ cluster }: ClusterView, workload: Workload): Fault | undefined {
  const timeOf = (pod: Pod): number =>
    cluster.eventsOf('Pod', pod, 'Evicted')[0]?.last ?? pod.readySince ?? pod.createdAt;
  const pods = cluster.podsOf(workload).filter((pod) => pod.reason === 'Evicted' && cluster.now - timeOf(pod) < RECENT);
  const [pod] = pods;
  if (!pod) return undefined;
  const why = pod.message?.trim() ?? '';
  const isOver = pods.length === 1 && cluster.readyCount(workload) >= workload.desired;
  const rest = {
    quotes: said(`pod/${pod.name}`, why),
    since: timeOf(pod),
    doubt: isOver ? 'lead' : undefined,
  } as const;
  if (!/^(The node|Pod was rejected)/.test(why)) return faultIn(workload, 'evicted', { why }, rest);
  const node = cluster.nodes.find(({ name }) => name === pod.node);
  const ofNode = (node && nodeFault(cluster, node)) ?? faultOnNode(pod.node ?? '', 'node_evicts', why);
  return { ...rest, ...ofNode, victims: [workload] };
}

function failedJob(view: ClusterView, job: Workload): Fault | undefined {
  const { cluster } = view;
  const failure = conditionOf(job, 'Failed');
  if (failure?.status !== 'True') return undefined;
  const isAsked = view.asked.has(job);
  const isSuperseded = cluster
    .workloadsIn(job.namespace)
    .some((other) => job.parent && other.parent === job.parent && other.createdAt > job.createdAt && isFinished(other));
  if (!isAsked && (isSuperseded || cluster.now - (failure.since ?? job.createdAt) > RECENT)) return undefined;
  const pod = cluster.podsOf(job).find(({ phase }) => phase === 'Failed');
  const [ofPod] = pod && failure.reason !== 'DeadlineExceeded' ? notStayingUp(view, job, pod) : [];
  const why = failure.message ?? failure.reason ?? '';
  const kubectl = inNamespace(job, 'describe', `job/${job.name}`);
  const fault = ofPod ?? faultIn(job, 'job_failed', { job: job.name, why }, { kubectl });
  const quotes = [...said(`job/${job.name}`, why), ...(fault.quotes ?? [])];
  return { ...fault, quotes, since: failure.since, doubt: isAsked ? undefined : 'likely' };
}

const isFinished = (job: Workload): boolean =>
  ['Complete', 'Failed'].some((type) => conditionOf(job, type)?.status === 'True');

/** Many workloads are at zero on purpose, so this counts only for one that a Service would need. */
function scaledToZero({ cluster, calls, asked }: ClusterView, workload: Workload): Fault | undefined {
  if (workload.desired || !['Deployment', 'StatefulSet'].includes(workload.kind)) return undefined;
  const isAutoscaled = cluster.state.autoscalers?.some(
    ({ name, namespace, target }) =>
      namespace === workload.namespace && target.name === workload.name && name.startsWith('keda-'),
  );
  if (isAutoscaled || 'serving.knative.dev/revision' in workload.labels) return undefined;
  const services = cluster
    .servicesIn(workload.namespace)
    .filter((one) => Object.keys(one.selector).length && hasLabels(one.selector, workload.labels));
  const empty = services.filter((service) => !cluster.podsBehind(service).length);
  if (!empty.length && (services.length || !asked.has(workload))) return undefined;
  const isNeeded =
    empty.some((service) => isRouted(cluster, service)) || asked.has(workload) || calls.callersOf(empty).length > 0;
  const [scaled] = cluster.eventsOf(workload.kind, workload, 'ScalingReplicaSet', 'SuccessfulDelete');
  return faultIn(
    workload,
    'scaled_to_zero',
    {},
    {
      kubectl: inNamespace(workload, 'scale', refOf(workload), '--replicas=1'),
      since: Math.max(workload.changedAt, scaled?.last ?? 0),
      quotes: said(refOf(workload), scaled?.message),
      doubt: isNeeded ? undefined : 'likely',
    },
  );
}

/** For a rollout that does not move, though none of its pods shows why. */
function stuckRollout({ cluster, asked }: ClusterView, workload: Workload): Fault | undefined {
  const doubt = asked.has(workload) ? undefined : 'lead';
  const undead = cluster.podsOf(workload).find(({ deletedAt = Infinity }) => cluster.now - deletedAt > BACK_OFF);
  if (undead?.finalizers?.length) {
    const params = { pod: undead.name, finalizers: undead.finalizers };
    const isShort = cluster.readyCount(workload) < workload.desired;
    const rest = { kubectl: describePod(undead), since: undead.deletedAt, doubt: isShort ? undefined : doubt } as const;
    return faultIn(workload, 'stuck_terminating', params, rest);
  }
  const rollout = (verb: string): string[] => inNamespace(workload, 'rollout', verb, refOf(workload));
  if (workload.paused && workload.updated < workload.desired) {
    const hasNone = !cluster.livePodsOf(workload).length;
    const rest = { kubectl: rollout('resume'), since: workload.changedAt, doubt: hasNone ? undefined : doubt } as const;
    return faultIn(workload, 'rollout_paused', {}, rest);
  }
  const { reason, message, since } = conditionOf(workload, 'Progressing') ?? {};
  if (reason !== 'ProgressDeadlineExceeded' || cluster.livePodsOf(workload).every(({ ready }) => ready))
    return undefined;
  return faultIn(
    workload,
    'rollout_stuck',
    {},
    { kubectl: rollout('undo'), quotes: said(refOf(workload), message), since, doubt: 'lead' },
  );
}

function atCeiling({ cluster, asked, named }: ClusterView, workload: Workload): Fault | undefined {
  const scaler = cluster.state.autoscalers?.find(
    ({ namespace, target }) => namespace === workload.namespace && target.name === workload.name,
  );
  if (!scaler || !asked.has(workload)) return undefined;
  const kubectl = inNamespace(scaler, 'edit', `hpa/${scaler.name}`);
  const doubt = named?.kind === 'HorizontalPodAutoscaler' ? undefined : 'lead';
  const limited = conditionOf(scaler, 'ScalingLimited');
  const active = conditionOf(scaler, 'ScalingActive');
  if (limited?.status === 'True' && limited.reason === 'TooManyReplicas')
    return faultIn(workload, 'autoscaler_at_max', { max: scaler.max }, { kubectl, since: limited.since, doubt });
  if (active?.status !== 'False' || !workload.desired) return undefined;
  return faultIn(workload, 'autoscaler_blind', { why: active.message ?? '' }, { kubectl, since: active.since, doubt });
}

/** What keeps a workload from having all its pods up. Each mechanism is given once. */
export function workloadFaults(view: ClusterView, workload: Workload): Fault[] {
  const { cluster } = view;
  if (workload.kind === 'Job' && isFinished(workload)) return [failedJob(view, workload) ?? []].flat();
  const pods = cluster.podsOf(workload).filter(isLive);
  const isSuspect = (pod: Pod): boolean =>
    !pod.ready ||
    pod.containers.some(({ restarts }) => restarts) ||
    cluster.eventsOf('Pod', pod, 'Unhealthy').length > 0;
  const judged = pods
    .filter(isSuspect)
    .sort((a, b) => Number(a.ready) - Number(b.ready) || cluster.logsOf(b).length - cluster.logsOf(a).length)
    .slice(0, PODS_JUDGED);
  const ofPods = judged.flatMap((pod) => podFaults(view, workload, pod));
  const found = [notCreated(view, workload), ...ofPods, evicted(view, workload)].flatMap((fault) => fault ?? []);
  // Replicas are caught at different points of one failure, so the surest reading stands for each culprit.
  const byCulprit = groupBy(found.sort(bySureness), ({ culprit }) => `${culprit.kind}/${culprit.name}`);
  const distinct = [...byCulprit.values()].flatMap((faults) => faults.slice(0, 1));
  if (distinct.length) return distinct;
  return [scaledToZero(view, workload) ?? stuckRollout(view, workload) ?? atCeiling(view, workload) ?? []].flat();
}
