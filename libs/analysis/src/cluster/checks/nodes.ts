import { MINUTE } from '../../window';
import { machine, said, type Fault } from '../fault';
import { conditionOf, type Cluster } from '../model/cluster';
import type { Condition, Node } from '../model/state';
import type { FaultCode } from '../words/faults';

/** A new node is not ready until its network plugin has started. */
const JOINING = 5 * MINUTE;
const LEAVING = /^(ToBeDeletedByClusterAutoscaler|karpenter\.sh\/disrupt(ed|ion))$/;

/** Conditions that are bad when true. The last two are the node problem detector's. */
const PROBLEMS: Record<string, FaultCode> = {
  DiskPressure: 'node_disk_pressure',
  MemoryPressure: 'node_memory_pressure',
  PIDPressure: 'node_pid_pressure',
  NetworkUnavailable: 'node_network',
  KernelDeadlock: 'node_problem',
  ReadonlyFilesystem: 'node_problem',
};

const isReady = (node: Node): boolean => conditionOf(node, 'Ready')?.status === 'True';

export const isJoining = (cluster: Cluster, node: Node): boolean =>
  !isReady(node) && cluster.now - node.createdAt < JOINING && !cluster.podsOn(node.name).some(hasRun);

const hasRun = ({ phase, owner }: { phase: string; owner: { kind: string } }): boolean =>
  phase === 'Running' && owner.kind !== 'DaemonSet' && owner.kind !== 'Pod';

export const isLeaving = ({ deleting, taints }: Node): boolean =>
  deleting || taints.some(({ key }) => LEAVING.test(key));

function whyNotReady({ status, message = '' }: Condition): FaultCode {
  if (status === 'Unknown') return 'kubelet_silent';
  if (/network plugin|NetworkPluginNotReady|cni/i.test(message)) return 'node_network';
  return /container runtime|PLEG/i.test(message) ? 'runtime_down' : 'node_problem';
}

export function faultOnNode(name: string, code: FaultCode, why: string): Fault {
  return { code, culprit: machine(name), params: { node: name, why }, kubectl: ['describe', 'node', name] };
}

export function nodeFault(cluster: Cluster, node: Node): Fault | undefined {
  if (isJoining(cluster, node) || isLeaving(node)) return undefined;
  const ready = conditionOf(node, 'Ready');
  const condition =
    ready && ready.status !== 'True'
      ? ready
      : node.conditions.find(({ type, status }) => status === 'True' && Object.hasOwn(PROBLEMS, type));
  if (!condition) return undefined;
  const { type, status, reason, message = reason ?? type, since } = condition;
  const pods = cluster.podsOn(node.name);
  const hurt = condition === ready ? pods : pods.filter((pod) => !pod.ready);
  const victims = cluster.ownersOf(hurt);
  // Somebody who drains a node before stopping it knows that it is down.
  const isDrained = node.cordoned && victims.every(({ kind }) => kind === 'DaemonSet' || kind === 'Pod');
  return {
    ...faultOnNode(node.name, PROBLEMS[type] ?? whyNotReady(condition), message),
    victims,
    since,
    quotes: said(`node/${node.name}`, `${type}=${status}: ${message}`),
    doubt: isDrained ? 'lead' : undefined,
  };
}
