import { Recording, startInquest, startPrometheus } from '@inquest/testing';

// The stock kube-prometheus alerts, with kube-state-metrics and no Kubernetes connection.

const ZERO = Math.floor(Date.now() / 3_600_000 - 1) * 3600;
const KSM = 'job="kube-state-metrics"';
const POD = 'api-7c9d6b5f4d-x2x7q';
/** The fault begins this many seconds before its alert, which waits 15 minutes. */
const ONSET = -930;

const ALERTS = {
  KubeContainerWaiting: `kube_pod_container_status_waiting_reason{reason!="CrashLoopBackOff",${KSM}} > 0`,
  KubePodNotReady: `sum by (namespace, pod, cluster) (max by (namespace, pod, cluster) (kube_pod_status_phase{${KSM},phase=~"Pending|Unknown"})) > 0`,
  KubeDeploymentReplicasMismatch: `(kube_deployment_spec_replicas{${KSM}} > kube_deployment_status_replicas_available{${KSM}})
    and (changes(kube_deployment_status_replicas_updated{${KSM}}[10m]) == 0)`,
  KubeDeploymentRolloutStuck: `kube_deployment_status_condition{condition="Progressing",status="false",${KSM}} != 0`,
  KubeJobFailed: `kube_job_failed{${KSM}} > 0`,
  KubeQuotaFullyUsed: `kube_resourcequota{${KSM},type="used"} / ignoring (instance, job, type) (kube_resourcequota{${KSM},type="hard"} > 0) == 1`,
};

const step = (before, after) => (second) => (second < ONSET ? before : after);
const waits = (reason) => [
  'kube_pod_container_status_waiting_reason',
  { pod: POD, container: 'app', reason },
  step(null, 1),
];
const pending = ['kube_pod_status_phase', { pod: POD, phase: 'Pending' }, step(null, 1)];
const stuck = [
  'kube_deployment_status_condition',
  { deployment: 'api', condition: 'Progressing', status: 'false' },
  (second) => Number(second >= ONSET + 600),
];

/** Each is a cluster, in which `api` wants three replicas and has two. */
const FAULTS = {
  image: [waits('ImagePullBackOff'), pending, stuck],
  config: [waits('CreateContainerConfigError'), pending],
  room: [['kube_pod_status_unschedulable', { pod: POD }, step(null, 1)], pending],
  quota: [
    ['kube_resourcequota', { resourcequota: 'budget', resource: 'pods', type: 'hard' }, step(10, 2)],
    ['kube_resourcequota', { resourcequota: 'budget', resource: 'pods', type: 'used' }, 2],
    [
      'kube_deployment_status_condition',
      { deployment: 'api', condition: 'ReplicaFailure', status: 'true' },
      step(null, 1),
    ],
  ],
  job: [['kube_job_failed', { job_name: 'export', condition: 'true' }, step(null, 1)]],
};

function history() {
  const recording = new Recording(ZERO, { from: -3600, to: 120, interval: 30 });
  for (const [cluster, series] of Object.entries(FAULTS)) {
    const reporter = { cluster, job: 'kube-state-metrics', instance: '10.1.0.9:8080' };
    recording.gauge('up', reporter, 1);
    const usual = [
      ['kube_deployment_spec_replicas', { deployment: 'api' }, cluster === 'job' ? 2 : step(2, 3)],
      ['kube_deployment_status_replicas_available', { deployment: 'api' }, 2],
      ['kube_deployment_status_replicas_updated', { deployment: 'api' }, 2],
      ['kube_pod_container_status_restarts_total', { pod: 'api-7c9d6b5f4d-b2c4d', container: 'app' }, 0],
    ];
    for (const [name, labels, value] of [...usual, ...series])
      recording.gauge(name, { ...reporter, namespace: 'shop', ...labels }, value);
  }
  return recording.openMetrics;
}

let inquest, prometheus;
beforeAll(async () => {
  const rules = {
    groups: [
      {
        name: 'kubernetes',
        rules: Object.entries(ALERTS).map(([alert, expr]) => ({
          alert,
          expr,
          for: alert.endsWith('Stuck') ? '5m' : '15m',
        })),
      },
    ],
  };
  [inquest, prometheus] = await Promise.all([startInquest(), startPrometheus({ rules, openMetrics: history() })]);
  await inquest.client.createConnection({ name: 'Prometheus', kind: 'prometheus', url: prometheus.url });
}, 180_000);
afterAll(() => Promise.all([inquest?.stop(), prometheus?.stop()]));

it.each([
  ['KubeContainerWaiting', 'image', 'api kube-pods.image_pull'],
  ['KubeContainerWaiting', 'config', 'api kube-pods.cannot_start'],
  ['KubePodNotReady', 'image', 'api kube-pods.image_pull'],
  ['KubePodNotReady', 'config', 'api kube-pods.cannot_start'],
  ['KubePodNotReady', 'room', 'api kube-pods.unschedulable'],
  ['KubeDeploymentReplicasMismatch', 'image', 'api kube-pods.image_pull'],
  ['KubeDeploymentReplicasMismatch', 'room', 'api kube-pods.unschedulable'],
  ['KubeDeploymentReplicasMismatch', 'quota', 'api kube-workloads.refused'],
  ['KubeDeploymentRolloutStuck', 'image', 'api kube-pods.image_pull'],
  ['KubeQuotaFullyUsed', 'quota', 'budget kube-quotas.used_up'],
  ['KubeJobFailed', 'job', 'export kube-jobs.failed'],
])('answers %s in the cluster %s with %s', async (alertname, cluster, expected) => {
  const query = new URLSearchParams({ query: ALERTS[alertname], time: String(ZERO) });
  const { data } = await (await fetch(`${prometheus.url}/api/v1/query?${query}`)).json();
  const { __name__, ...labels } = data.result.find(({ metric }) => metric.cluster === cluster).metric;
  const alert = { labels: { ...labels, alertname }, startsAt: new Date(ZERO * 1000).toISOString() };
  const { verdict, suspects } = await inquest.client.waitForDiagnostic(
    (await inquest.client.startDiagnostic({ alert })).id,
  );
  expect(`${verdict}: ${suspects[0]?.name} ${suspects[0]?.cause}`).toBe(`root_cause: ${expected}`);
});
