const HEARTBEAT = /^(?:watchdog|dead_?man'?s?_?(?:switch|snitch)|heartbeat|infoinhibitor|alwaysfiring)$/i;
const NODE_LOST = /^(?:Kube(?:rnetes)?)?Node(?:NotReady|Unreachable|Down)$|^KubeletInstanceUnreachable$/;
const MISSING_PODS = [
  'KubePodNotReady',
  'KubeContainerWaiting',
  'KubeDeploymentReplicasMismatch',
  'KubeStatefulSetReplicasMismatch',
  'KubeDaemonSetRolloutStuck',
  'KubeDaemonSetMisScheduled',
  'KubeDaemonSetNotScheduled',
  'KubePdbNotEnoughHealthyPods',
  'KubeCPUOvercommit',
  'KubeMemoryOvercommit',
  'TargetDown',
];

/** Whether an alert is one that always fires, to prove that alerting works. */
export const isHeartbeat = (name: string): boolean => HEARTBEAT.test(name);

/** Whether an alert says that a Kubernetes node is gone. */
export const isNodeLoss = (name: string): boolean => NODE_LOST.test(name);

/**
 * Whether an alert is one of kube-prometheus's that fire when a lost node takes its pods with it. None of them names
 * the node.
 */
export const followsNodeLoss = (name: string): boolean => MISSING_PODS.includes(name);
