import { all, type Case, counter, gauge, labelled, type Series, slowBecause, target } from './case';

const POD = { namespace: 'mall', pod: 'store-front-6b7c8d9f4c-q2w4z', container: 'app' };
const GIB = 2 ** 30;

const kubelet = (...series: Series[]): Series => target('kubelet', '10.0.0.4:10250', labelled(POD, ...series));

const kubeState = (...series: Series[]): Series =>
  target(
    'kube-state-metrics',
    '10.0.0.5:8080',
    labelled({ service: 'kube-state-metrics', namespace: 'mall' }, ...series),
  );

const alerted = (alert: string, blames: Case['blames'], ...series: Series[]): Case => ({
  name: blames.cause ?? blames.name,
  series,
  alert,
  blames,
});

const WAITING = 'kube_pod_container_status_waiting_reason';
const RESTARTS = 'kube_pod_container_status_restarts_total';

const host = (name: string, free: number): Series =>
  target(
    'node',
    `${name}:9100`,
    gauge('node_memory_MemTotal_bytes', {}, 16 * GIB),
    gauge('node_memory_MemAvailable_bytes', {}, 9 * GIB, free * GIB),
  );

export const PLATFORMS: Case[] = [
  alerted(
    'node_memory_MemAvailable_bytes / node_memory_MemTotal_bytes < 0.08',
    { name: 'rack-1', kind: 'host', cause: 'node.memory' },
    host('rack-1', 0.6),
    host('rack-2', 9),
  ),
  alerted(
    'probe_success < 1',
    { name: 'https://cards.example.com', cause: 'blackbox.unreachable' },
    target('blackbox', 'https://cards.example.com', gauge('probe_success', {}, 1, 0)),
    target('blackbox', 'https://home.example.com', gauge('probe_success', {}, 1)),
  ),
  slowBecause(
    'store-front',
    'cadvisor.throttled',
    kubelet(
      counter('container_cpu_cfs_periods_total', {}, 10),
      counter('container_cpu_cfs_throttled_periods_total', {}, 0.1, 8),
    ),
  ),
  slowBecause(
    'store-front',
    'cadvisor.memory_limit',
    all(
      kubelet(gauge('container_memory_working_set_bytes', {}, 0.5 * GIB, 0.99 * GIB)),
      kubeState(gauge('kube_pod_container_resource_limits', { ...POD, resource: 'memory' }, GIB)),
    ),
  ),
  slowBecause(
    'store-front',
    'kube-pods.oom_killed',
    kubeState(
      counter(RESTARTS, POD, 0, 0.02),
      gauge('kube_pod_container_status_last_terminated_reason', { ...POD, reason: 'OOMKilled' }, null, 1),
    ),
  ),
  alerted(
    `${WAITING}{reason!="CrashLoopBackOff"} >= 1`,
    { name: 'store-front', cause: 'kube-pods.image_pull' },
    kubeState(gauge(WAITING, { ...POD, reason: 'ImagePullBackOff' }, null, 1), gauge(RESTARTS, POD, null, 0)),
  ),
  alerted(
    'kube_pod_status_unschedulable > 0',
    { name: 'store-front', cause: 'kube-pods.unschedulable' },
    kubeState(gauge('kube_pod_status_unschedulable', { pod: POD.pod }, null, 1)),
  ),
  alerted(
    'kube_deployment_status_replicas_available < kube_deployment_spec_replicas',
    { name: 'basket', cause: 'kube-workloads.unavailable' },
    kubeState(
      gauge('kube_deployment_spec_replicas', { deployment: 'basket' }, 3),
      gauge('kube_deployment_status_replicas_available', { deployment: 'basket' }, 3, 1),
    ),
  ),
  alerted(
    'kube_deployment_status_condition{condition="ReplicaFailure",status="true"} >= 1',
    { name: 'wishlist', cause: 'kube-workloads.refused' },
    kubeState(
      gauge('kube_deployment_spec_replicas', { deployment: 'wishlist' }, 3),
      gauge(
        'kube_deployment_status_condition',
        { deployment: 'wishlist', condition: 'ReplicaFailure', status: 'true' },
        null,
        1,
      ),
    ),
  ),
  alerted(
    'kube_job_failed{condition="true"} >= 1',
    { name: 'nightly-sums-29057700', kind: 'job', cause: 'kube-jobs.failed' },
    kubeState(gauge('kube_job_failed', { job_name: 'nightly-sums-29057700', condition: 'true' }, null, 1)),
  ),
  alerted(
    'kube_resourcequota{type="used"} / ignoring (type) kube_resourcequota{type="hard"} > 0.9',
    { name: 'team-limits', cause: 'kube-quotas.used_up' },
    kubeState(
      gauge('kube_resourcequota', { resourcequota: 'team-limits', resource: 'pods', type: 'hard' }, 20),
      gauge('kube_resourcequota', { resourcequota: 'team-limits', resource: 'pods', type: 'used' }, 12, 20),
    ),
  ),
];
