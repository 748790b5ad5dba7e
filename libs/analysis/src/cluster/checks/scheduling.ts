import { MINUTE } from '../../window';
import { describePod, faultIn, said, type Fault } from '../fault';
import type { Cluster } from '../model/cluster';
import type { Node, Pod, Workload } from '../model/state';
import { claimFault } from './claims';
import { isControlPlane, schedulerSilent } from './control-plane';
import { choices, cordons, neighbours, resources, shortOf, taints, type Filter } from './node-filters';
import { isJoining, isLeaving, nodeFault } from './nodes';

/** Objects that are applied together arrive in any order, and a pod may have to wait for the others. */
const SETTLING = 20_000;
/** A scheduler that runs says something about a pod within seconds. */
const SCHEDULER_TIMEOUT = 45_000;
/** The time that an autoscaler has to bring a node, or a pod that is being deleted to give up its place. */
const MAKING_ROOM = 10 * MINUTE;
/** The cluster autoscaler looks every 10 s, and may wait for more pods before it acts. */
const AUTOSCALER_TIMEOUT = MINUTE;

/** Room is being made: by an autoscaler, by preemption, or by an older pod of the workload that is stopping. */
function awaitsRoom(cluster: Cluster, workload: Workload, pod: Pod): boolean {
  const age = cluster.now - pod.createdAt;
  if (age > MAKING_ROOM) return false;
  const [latest] = cluster.eventsOf('Pod', pod, 'TriggeredScaleUp', 'Nominated', 'NotTriggerScaleUp', 'FailedScaleUp');
  if (latest) return latest.reason === 'TriggeredScaleUp' || latest.reason === 'Nominated';
  const isGrowing = cluster.readyCount(workload) > 0 && pod.unschedulable?.includes('Insufficient');
  return (
    Boolean(pod.nominatedNode) ||
    Boolean(isGrowing && age < AUTOSCALER_TIMEOUT) ||
    cluster.nodes.some((node) => isJoining(cluster, node)) ||
    cluster.podsOf(workload).some(({ deletedAt = 0, node }) => node && deletedAt > cluster.now)
  );
}

/** Where the filters leave a node, the scheduler knows of something that was not read. */
function byScheduler(
  cluster: Cluster,
  workload: Workload,
  pod: Pod,
  nodes: Node[],
  message: string,
): Fault | undefined {
  const [reasons = ''] = message.split(/\.? preemption:/);
  const resource = /Insufficient ([\w./-]*\w)/.exec(reasons)?.[1] ?? (reasons.includes('Too many pods') && 'pods');
  if (resource && nodes.length) return shortOf(cluster, workload, pod, resource, nodes);
  const [spread] = cluster.specOf(pod).spread;
  if (spread && reasons.includes('topology spread'))
    return faultIn(workload, 'topology_spread', { topology: spread.topologyKey, skew: spread.maxSkew });
  // Its claims were found sound, so their volumes are still being made.
  if (reasons.includes('unbound immediate') && cluster.state.claims && cluster.state.volumes) return undefined;
  const doubt = cluster.now - pod.createdAt < 2 * MINUTE ? 'lead' : 'likely';
  return faultIn(workload, 'unschedulable', { why: reasons }, { kubectl: describePod(pod), doubt });
}

/**
 * Applies the scheduler's filters in turn, and names the one that leaves no node. Cordons and broken nodes come last,
 * so that they are blamed only if the pod would fit there.
 */
function unsatisfiable(cluster: Cluster, workload: Workload, pod: Pod, message: string): Fault | undefined {
  const spec = cluster.specOf(pod);
  const untainted = taints(workload, spec);
  const open = cordons(workload, spec);
  const healthy: Filter = {
    passes: (node) => !nodeFault(cluster, node),
    fault: (nodes) => {
      const [broken] = nodes.flatMap((node) => nodeFault(cluster, node) ?? []);
      return { ...(broken ?? open.fault(nodes)), victims: [workload], doubt: undefined };
    },
  };
  let nodes = cluster.nodes.filter((node) => !isLeaving(node));
  const narrow = (filters: Filter[]): Fault | undefined => {
    for (const filter of nodes.length ? filters : []) {
      const left = nodes.filter((node) => filter.passes(node));
      if (!left.length) return filter.fault(nodes);
      nodes = left;
    }
    return undefined;
  };
  // The control plane is closed to ordinary pods on purpose, so opening it is no answer unless the pod asks for it.
  const isWanted = ({ name }: Node): boolean =>
    [
      ...Object.entries(spec.nodeSelector).flat(),
      ...spec.nodeAffinity
        .flat()
        .filter(({ operator }) => ['In', 'Exists'].includes(operator))
        .flatMap(({ key, values }) => [key, ...values]),
    ].some((word) => word === name || /control-plane|master/.test(word));
  const workers = nodes.filter(
    (node) => !isControlPlane(node) || isWanted(node) || (untainted.passes(node) && open.passes(node)),
  );
  if (workers.length) nodes = workers;
  const filters = [
    ...choices(cluster, workload, pod),
    untainted,
    ...resources(cluster, workload, pod),
    ...neighbours(cluster, workload, pod),
    open,
    healthy,
  ];
  return narrow(filters) ?? byScheduler(cluster, workload, pod, nodes, message);
}

export function notScheduled(cluster: Cluster, workload: Workload, pod: Pod): Fault | undefined {
  const age = cluster.now - pod.createdAt;
  if (age < SETTLING) return undefined;
  const message = pod.unschedulable ?? cluster.eventsOf('Pod', pod, 'FailedScheduling')[0]?.message;
  const [ofClaim] = cluster.specOf(pod).claims.flatMap((name) => claimFault(cluster, workload, name) ?? []);
  if (ofClaim) return ofClaim;
  if (!message) {
    // While a volume is made for it, a pod has been chosen a node and nothing says so.
    const awaitsVolume = cluster.state.claims?.some(
      ({ name, phase }) => phase === 'Pending' && cluster.specOf(pod).claims.includes(name),
    );
    return age < SCHEDULER_TIMEOUT || awaitsVolume ? undefined : schedulerSilent(cluster, workload, pod);
  }
  if (awaitsRoom(cluster, workload, pod)) return undefined;
  const fault = unsatisfiable(cluster, workload, pod, message);
  return fault && { quotes: said(`pod/${pod.name}`, message), ...fault };
}
