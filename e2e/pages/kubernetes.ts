import type { Labels } from '@inquest/contracts';
import { noisy, type Recording } from '@inquest/testing';

const MIB = 2 ** 20;
const KSM = { job: 'kube-state-metrics', service: 'kube-state-metrics', instance: '10.1.0.9:8080' };
const during = (from: number, to: number, value: number) => (second: number) =>
  second >= from && second < to ? value : null;

interface Crash {
  reason: string;
  exitCode: number;
  /** In seconds from the alert. */
  rolledOut: number;
}

/** `payments` restarts every five minutes from 25 minutes before the alert. */
export function crashLoop(recording: Recording, cluster: string, { reason, exitCode, rolledOut }: Crash): void {
  const place = { cluster, namespace: 'shop' };
  recording.gauge('up', { cluster, ...KSM }, 1);
  const generations = [
    { set: 'payments-5f6d7c8b9d', image: 'payments:1.4', from: -30 * 86_400, to: rolledOut },
    { set: 'payments-7c9d6b5f4d', image: 'payments:1.5', from: rolledOut, to: Infinity },
  ];
  for (const { set, image, from, to } of generations) {
    const isNew = to === Infinity;
    const pod = { ...place, pod: `${set}-x2x7q` };
    const container = { ...pod, ...KSM, container: 'app' };
    const alive = (value: (second: number) => number | null) => (second: number) =>
      second >= from && second < to ? value(second) : null;
    recording.gauge('kube_replicaset_created', { ...place, ...KSM, replicaset: set }, (second) =>
      second >= from ? recording.zero + from : null,
    );
    recording.gauge(
      'kube_replicaset_owner',
      { ...place, ...KSM, replicaset: set, owner_kind: 'Deployment', owner_name: 'payments' },
      1,
    );
    recording.gauge(
      'kube_pod_owner',
      { ...pod, ...KSM, owner_kind: 'ReplicaSet', owner_name: set },
      during(from, to, 1),
    );
    recording.gauge('kube_pod_container_info', { ...container, image }, during(from, to, 1));
    recording.gauge(
      'kube_pod_container_resource_limits',
      { ...container, resource: 'memory', unit: 'byte' },
      during(from, to, 512 * MIB),
    );
    recording.gauge(
      'kube_pod_container_status_restarts_total',
      container,
      alive((second) => (isNew ? Math.max(0, Math.floor((second + 1800) / 300)) : 0)),
    );
    const leaks = isNew && reason === 'OOMKilled';
    const memory = alive((second) => (leaks ? 100 + 1.5 * ((second + 1800) % 300) : 200) * MIB);
    recording.gauge(
      'container_memory_working_set_bytes',
      { ...pod, job: 'kubelet', service: 'kubelet', node: 'node-1', container: 'app' },
      memory,
    );
    if (!isNew) continue;
    recording.gauge('kube_pod_container_status_last_terminated_reason', { ...container, reason }, during(-1500, to, 1));
    recording.gauge('kube_pod_container_status_last_terminated_exitcode', container, during(-1500, to, exitCode));
    recording.gauge(
      'kube_pod_container_status_waiting_reason',
      { ...container, reason: 'CrashLoopBackOff' },
      during(-900, to, 1),
    );
  }
}

/** `node-2`, with 39 pods, dies 20 minutes before the alert. `node-9` has been dead for days. */
export function dyingNode(recording: Recording, cluster: string): void {
  recording.gauge('up', { cluster, ...KSM }, 1);
  for (const [node, diesAt] of [
    ['node-1', Infinity],
    ['node-2', -1200],
    ['node-9', -Infinity],
  ] as const) {
    const ready = { cluster, ...KSM, node, condition: 'Ready' };
    recording.gauge('kube_node_status_condition', { ...ready, status: 'true' }, (second) => Number(second < diesAt));
    recording.gauge('kube_node_status_condition', { ...ready, status: 'unknown' }, (second) =>
      Number(second >= diesAt),
    );
    for (let index = 0; index < (node === 'node-2' ? 39 : 1); index++) {
      const pod: Labels = {
        cluster,
        ...KSM,
        namespace: 'shop',
        pod: `${['cart', 'search', 'mail'][index % 3]}-${node.at(-1)}${index}`,
      };
      recording.gauge('kube_pod_info', { ...pod, node }, 1);
      if (node === 'node-2')
        recording.gauge('kube_pod_status_phase', { ...pod, phase: 'Unknown' }, (second) =>
          Number(second >= diesAt + 300),
        );
    }
  }
}

/** A claim with room to spare, whose inodes run out. */
export function claimOutOfInodes(recording: Recording, cluster: string): void {
  const claim = { cluster, namespace: 'shop', persistentvolumeclaim: 'data-mail-0' };
  const labels = { ...claim, job: 'kubelet', metrics_path: '/metrics', node: 'node-1' };
  recording.gauge('kubelet_volume_stats_available_bytes', labels, noisy(8000 * MIB, 'claim', 0.001));
  recording.gauge('kubelet_volume_stats_capacity_bytes', labels, 10_000 * MIB);
  recording.gauge('kubelet_volume_stats_inodes_free', labels, (second) => 7200 - second);
  recording.gauge('kubelet_volume_stats_inodes', labels, 655_360);
  recording.gauge('kube_pod_spec_volumes_persistentvolumeclaims_info', { ...claim, ...KSM, pod: 'mail-0' }, 1);
}

/** One of two `search` pods stops answering on a healthy node, and the only `mail` pod is removed altogether. */
export function podTargets(recording: Recording, cluster: string): void {
  const place = { cluster, namespace: 'shop' };
  recording.gauge(
    'kube_node_status_condition',
    { cluster, ...KSM, node: 'node-1', condition: 'Ready', status: 'true' },
    1,
  );
  for (const index of [0, 1]) {
    const pod = { ...place, pod: `search-${index}` };
    recording.gauge('kube_pod_info', { ...pod, ...KSM, node: 'node-1' }, 1);
    const target = { ...pod, job: 'search', service: 'search', instance: `10.2.0.${index + 1}:8080` };
    recording.gauge('up', target, (second) => Number(index === 0 || second < -600));
  }
  recording.gauge('up', { ...place, job: 'mail', instance: '10.2.0.7:8080' }, during(-Infinity, -900, 1));
}
