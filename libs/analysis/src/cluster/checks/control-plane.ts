import { MINUTE } from '../../window';
import { faultIn, inNamespace, machine, type Culprit, type Fault } from '../fault';
import type { Cluster } from '../model/cluster';
import type { Node, Pod, Workload } from '../model/state';

const SYSTEM = 'kube-system';
/** A leader renews its lease every 2 s, and loses it after 15 s. */
const LEASE_EXPIRY = MINUTE;

export const isControlPlane = ({ labels }: Node): boolean =>
  ['control-plane', 'master'].some(
    (role) => `node-role.kubernetes.io/${role}` in labels || labels['kubernetes.io/role'] === role,
  );

function holdsLease(cluster: Cluster, component: string): boolean {
  const lease = cluster.state.leases?.find(({ name }) => name === component);
  return lease !== undefined && cluster.now - lease.renewedAt < LEASE_EXPIRY;
}

/**
 * The fault of a control-plane component that has stopped acting. If one node runs the control plane, that node is
 * named.
 */
function silence(cluster: Cluster, component: string, victim: Workload): Omit<Fault, 'code'> {
  const [host, ...others] = cluster.nodes.filter(isControlPlane);
  const itself: Culprit = { kind: 'service', name: component, namespace: SYSTEM };
  return {
    culprit: host && !others.length ? machine(host.name) : itself,
    params: { workload: victim.name },
    kubectl: ['-n', SYSTEM, 'describe', 'pods', '-l', `component=${component}`],
    victims: [victim],
    dependsOn: cluster.workloadsIn(SYSTEM).filter(({ name }) => name === component),
    doubt: holdsLease(cluster, component) ? 'lead' : undefined,
  };
}

export function controllerSilent(cluster: Cluster, workload: Workload): Fault {
  const component = 'kube-controller-manager';
  const fault: Fault = {
    code: 'controller_manager_silent',
    ...silence(cluster, component, workload),
    since: workload.changedAt,
  };
  // Scaling leaves no time on an object, so without the lease, a change of a moment ago looks the same.
  const hasLease = cluster.state.leases?.some(({ name }) => name === component);
  return hasLease || !cluster.podsOf(workload).length ? fault : { ...fault, doubt: 'lead' };
}

/** Explains a pod that has waited without any event from a scheduler. */
export function schedulerSilent(cluster: Cluster, workload: Workload, pod: Pod): Fault {
  const { scheduler, gates } = cluster.specOf(pod);
  if (gates.length) {
    const kubectl = inNamespace(pod, 'edit', `pod/${pod.name}`);
    return faultIn(workload, 'scheduling_gated', { gates }, { kubectl, doubt: 'likely' });
  }
  if (scheduler !== 'default-scheduler') return faultIn(workload, 'scheduler_unknown', { scheduler });
  const fault: Fault = { code: 'scheduler_silent', ...silence(cluster, 'kube-scheduler', workload) };
  // Static pods are on their node from the start, so they prove nothing of the scheduler.
  const placedLater = cluster.state.pods.some(
    ({ node, createdAt, owner }) => node && owner.kind !== 'Pod' && createdAt > pod.createdAt + MINUTE / 2,
  );
  return placedLater ? { ...fault, doubt: 'lead' } : fault;
}
