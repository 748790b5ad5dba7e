import { analyze } from '@inquest/analysis';
import { redactDeep } from '@inquest/redaction';
import { readSnapshot, writeSnapshot } from '@inquest/snapshot';
import { eventually, startKubelet, startKubernetes, subjectAt } from '@inquest/testing';
import { survey } from './survey/survey';

// Each case is a namespace on a real API server, under the real scheduler and controller manager. Only what a kubelet
// would report is written here. Pods need time before they count as stuck, so all are judged as at a later moment.

const NOW = Date.now() + 6 * 60_000;
const DAY = 24 * 3_600_000;
let cluster, kubelet, stopScheduler;

const object =
  (apiVersion, kind) =>
  (name, fields = {}) => ({ apiVersion, kind, metadata: { name }, ...fields });
const core = (kind, name, spec) => object('v1', kind)(name, { spec });
const variables = (env) => Object.entries(env).map(([name, value]) => ({ name, value }));
const service = (name, spec = {}) =>
  core('Service', name, { selector: { app: name }, ports: [{ port: 80, targetPort: 8080 }], ...spec });
const quota = (hard) => core('ResourceQuota', 'budget', { hard });
const policy = (spec) => object('networking.k8s.io/v1', 'NetworkPolicy')('fence', { spec });
const ingress = (backend) =>
  object('networking.k8s.io/v1', 'Ingress')('front', {
    spec: { rules: [{ http: { paths: [{ path: '/', pathType: 'Prefix', backend: { service: backend } }] } }] },
  });
const claim = (spec) =>
  core('PersistentVolumeClaim', 'data', {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '2Gi' } },
    ...spec,
  });
const volume = (name, spec) =>
  core('PersistentVolume', name, {
    storageClassName: name,
    accessModes: ['ReadWriteOnce'],
    capacity: { storage: '2Gi' },
    hostPath: { path: '/data' },
    ...spec,
  });

function template(name, { fate = {}, env = {}, pod = {}, sidecars = [], ...container }) {
  const containers = [
    { name: 'app', image: `${name}:1`, ports: [{ containerPort: 8080 }], env: variables(env), ...container },
    ...sidecars,
  ];
  return {
    metadata: { labels: { app: name }, annotations: { fate: JSON.stringify(fate) } },
    spec: { containers, ...pod },
  };
}
const app = (name, { replicas = 1, kind = 'Deployment', ...rest } = {}) =>
  object('apps/v1', kind)(name, {
    spec: { replicas, selector: { matchLabels: { app: name } }, template: template(name, rest) },
  });
const job = (name, fate) =>
  object('batch/v1', 'Job')(name, {
    spec: { backoffLimit: 0, template: template(name, { fate, pod: { restartPolicy: 'Never' } }) },
  });

const waiting = (reason, message) => ({ waiting: { reason, message } });
const unpulled = (why) => waiting('ErrImagePull', `failed to pull and unpack image: ${why}`);
const creating = (reason, message) => ({ ...waiting('ContainerCreating'), events: [[reason, message]] });
const crash = (...log) => ({ ...waiting('CrashLoopBackOff'), restarts: 4, ended: { exitCode: 1 }, log });
const unready = (message, uptime = 120) => ({
  ready: false,
  uptime,
  events: [['Unhealthy', `Readiness probe failed: ${message}`]],
});
const killed = (message) => ({
  ...crash(),
  ended: { exitCode: 137 },
  events: [['Unhealthy', `Liveness probe failed: ${message}`]],
});
const OOM = { ...crash(), ended: { exitCode: 137, reason: 'OOMKilled' } };
const REFUSED = 'dial tcp 10.1.0.9:8080: connect: connection refused';
const http = (port, more = {}) => ({ httpGet: { port, path: '/health' }, ...more });
const on = (pool, more = {}) => ({
  nodeSelector: { pool },
  tolerations: [{ key: 'pool', operator: 'Exists' }],
  ...more,
});
const withClaim = { pod: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] } };
const callsApi = (more = {}) => app('web', { env: { API_URL: 'http://api' }, ...more });
const mysql = (more = {}) => [
  app('store', { kind: 'StatefulSet', image: 'mysql:8', ports: [{ containerPort: 3306 }], ...more }),
  service('store', { ports: [{ port: 3306 }] }),
];
const thrice = (line) => ({ log: [line, line, line] });
const apart = {
  podAntiAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: [
      { labelSelector: { matchLabels: { app: 'api' } }, topologyKey: 'kubernetes.io/hostname' },
    ],
  },
};

/** The namespace, then the culprit and its cause, then the objects. */
const BROKEN = [
  ['quota', 'budget quota_exceeded', quota({ pods: '1' }), app('api', { replicas: 2 })],
  ['quota-unset', 'api quota_needs_resources', quota({ 'limits.cpu': '1' }), app('api')],
  [
    'limit-range',
    'api limit_range',
    core('LimitRange', 'small', { limits: [{ type: 'Container', max: { memory: '1Gi' } }] }),
    app('api', { resources: { limits: { memory: '2Gi' } } }),
  ],
  ['account', 'api service_account_missing', app('api', { pod: { serviceAccountName: 'runner' } })],
  ['restricted', 'api pod_security', app('api')],
  ['webhook', 'guard.example.com webhook_unreachable', app('api')],
  ['zero', 'api scaled_to_zero', app('api', { replicas: 0 }), service('api'), callsApi()],
  [
    'job',
    'export permission_denied',
    job('export', { ended: { exitCode: 1 }, status: { phase: 'Failed' }, log: ['open /out/a.csv: permission denied'] }),
  ],

  ['selector', 'api node_selector', app('api', { pod: { nodeSelector: { disk: 'ssd' } } })],
  ['taint', 'api taint', app('api', { pod: { nodeSelector: { pool: 'closed' } } })],
  ['cordon', 'api cordon', app('api', { pod: on('cordoned') })],
  ['too-large', 'api request_too_large', app('api', { resources: { requests: { memory: '64Gi' } } })],
  ['no-room', 'api no_room', app('api', { replicas: 2, resources: { requests: { cpu: '3' } }, pod: on('small') })],
  ['apart', 'api anti_affinity', app('api', { replicas: 3, pod: { affinity: apart } })],
  ['host-port', 'api host_port', app('api', { replicas: 3, ports: [{ containerPort: 80, hostPort: 80 }] })],
  ['own-scheduler', 'api scheduler_unknown', app('api', { pod: { schedulerName: 'batch' } })],
  ['no-claim', 'api claim_missing', app('api', withClaim)],
  ['no-class', 'api storage_class_missing', claim({ storageClassName: 'fast' }), app('api', withClaim)],
  [
    'small-volume',
    'api claim_too_large',
    volume('small', { capacity: { storage: '1Gi' } }),
    claim({ storageClassName: 'small' }),
    app('api', withClaim),
  ],
  ['claims-quota', 'budget quota_refuses_object', quota({ persistentvolumeclaims: '0' }), app('api', withClaim)],

  ['tag', 'api image_not_found', app('api', { fate: unpulled('manifest unknown') })],
  ['private', 'api pull_secret_missing', app('api', { fate: unpulled('401 Unauthorized') })],
  [
    'registry',
    'images.test registry_dns',
    ...['api', 'web'].map((name) =>
      app(name, { image: `images.test/${name}`, fate: unpulled('lookup images.test: no such host') }),
    ),
  ],
  [
    'secret',
    'api secret_missing',
    app('api', { fate: waiting('CreateContainerConfigError', 'secret "db-login" not found') }),
  ],
  [
    'key',
    'api key_missing',
    app('api', { fate: waiting('CreateContainerConfigError', "couldn't find key mode in ConfigMap key/settings") }),
  ],
  [
    'mount',
    'api config_map_missing',
    app('api', {
      fate: creating('FailedMount', 'MountVolume.SetUp failed for volume "etc" : configmap "etc" not found'),
    }),
  ],
  [
    'attach',
    'api volume_in_use',
    app('api', {
      fate: creating(
        'FailedAttachVolume',
        'Multi-Attach error for volume "pv-1" Volume is already used by pod(s) api-0',
      ),
    }),
  ],
  [
    'command',
    'api command_not_found',
    app('api', {
      fate: {
        ...crash(),
        ended: { exitCode: 128, reason: 'StartError', message: 'exec: "serv": executable file not found in $PATH' },
      },
    }),
  ],

  ['oom', 'api oom_killed', app('api', { fate: OOM, resources: { limits: { memory: '64Mi' } } })],
  ['probe-port', 'api probe_port', app('api', { livenessProbe: http(9090), fate: killed(REFUSED) })],
  [
    'probe-path',
    'api probe_path',
    app('api', { readinessProbe: http(8080), fate: unready('HTTP probe failed with statuscode: 404') }),
  ],
  [
    'probe-early',
    'api probe_too_early',
    app('api', { livenessProbe: http(8080, { periodSeconds: 2 }), fate: killed(REFUSED) }),
  ],
  ['panic', 'api crashing', app('api', { fate: crash('starting', 'panic: index out of range') })],
  [
    'login',
    'api login_refused',
    ...mysql(),
    app('api', {
      fate: crash(
        "SQLException: Access denied for user 'api'@'10.1.0.4' (using password: YES)",
        'Could not connect to the database',
      ),
    }),
  ],
  [
    'db-port',
    'api store_port',
    ...mysql(),
    app('api', { env: { DB_PORT: '3307' }, fate: crash('CommunicationsException: Communications link failure') }),
  ],
  ['hidden-address', 'api address_port', ...mysql(), app('api', { fate: thrice('dial tcp store:3307: i/o timeout') })],
  [
    'db-full',
    'store connections_exhausted',
    ...mysql(),
    app('api', { fate: crash('ERROR 1040: Too many connections') }),
  ],
  [
    'db-read-only',
    'store store_read_only',
    ...mysql(),
    app('api', { fate: thrice('The MySQL server is running with the --read-only option') }),
  ],
  [
    'sidecar',
    'api port_conflict',
    app('api', {
      fate: crash('listen tcp :8080: bind: address already in use'),
      sidecars: [{ name: 'proxy', image: 'proxy', ports: [{ containerPort: 8080 }] }],
    }),
  ],
  ['setting', 'api setting_missing', app('api', { fate: crash("KeyError: 'QUEUE_NAME'") })],
  [
    'victim',
    'store oom_without_limit',
    ...mysql({ fate: OOM }),
    app('api', { fate: crash('dial tcp store:3306: connect: connection refused') }),
    service('api'),
    callsApi({ readinessProbe: http(8080), fate: unready('statuscode: 503', 400) }),
  ],

  ['labels', 'api service_selector', app('api'), service('api', { selector: { app: 'apj' } })],
  ['target', 'api service_target_port', app('api'), service('api', { ports: [{ port: 80, targetPort: 'http' }] })],
  [
    'protocol',
    'api service_protocol',
    app('api'),
    callsApi(),
    service('api', { ports: [{ port: 80, targetPort: 8080, protocol: 'UDP' }] }),
  ],
  ['no-service', 'api service_missing', app('api'), callsApi()],
  [
    'near-miss',
    'web address_misnamed',
    app('orders'),
    service('orders'),
    app('web', { env: { BACKEND_URL: 'http://order' } }),
  ],
  [
    'from-map',
    'api address_port',
    ...mysql(),
    object('v1', 'ConfigMap')('db', { data: { DB_HOST: 'store', DB_PORT: '5432' } }),
    app('api', { envFrom: [{ configMapRef: { name: 'db' } }] }),
  ],
  ['ingress', 'front route_port', app('api'), service('api'), ingress({ name: 'api', port: { number: 81 } })],
  [
    'fenced',
    'api policy_blocks_ingress',
    app('api'),
    service('api'),
    callsApi(),
    policy({
      podSelector: { matchLabels: { app: 'api' } },
      ingress: [{ from: [{ podSelector: { matchLabels: { app: 'admin' } } }] }],
    }),
  ],
  [
    'no-dns',
    'web policy_blocks_dns',
    app('api'),
    service('api'),
    callsApi(),
    policy({
      podSelector: { matchLabels: { app: 'web' } },
      policyTypes: ['Egress'],
      egress: [{ ports: [{ port: 8080 }] }],
    }),
  ],
  [
    'resolver',
    'web dns_servers',
    app('web', {
      pod: { dnsPolicy: 'None', dnsConfig: { nameservers: ['192.0.2.1'] } },
      fate: crash('java.net.UnknownHostException: api'),
    }),
    app('api'),
    service('api'),
  ],

  [
    'lost-node',
    'lost kubelet_silent',
    app('api', { replicas: 10, pod: on('lost') }),
    app('web', { replicas: 10, pod: on('lost') }),
  ],
  [
    'addresses',
    'crowded node_network',
    app('api', {
      pod: on('crowded'),
      fate: creating('FailedCreatePodSandBox', 'failed to setup network for sandbox: no IP addresses available'),
    }),
  ],
];

const WELL = [
  [
    'plain',
    ...mysql(),
    app('api', { env: { DB_ADDR: 'store:3306' } }),
    service('api'),
    callsApi(),
    ingress({ name: 'api', port: { number: 80 } }),
    quota({ pods: '3' }),
  ],
  ['rolling', app('api', { replicas: 3, readinessProbe: http(9090) }), service('api')],
  ['scaling', app('api', { replicas: 2, resources: { requests: { cpu: '3' } }, pod: on('growing') })],
  ['warmed-up', app('api', { readinessProbe: http(8080), fate: { ...unready(REFUSED), ready: true } })],
  [
    'recovered',
    ...mysql(),
    app('api', {
      readinessProbe: http(8080),
      fate: { restarts: 3, uptime: 15, ended: { exitCode: 1 }, log: ['store:3306: connection refused'] },
    }),
  ],
  [
    'installing',
    ...mysql({ readinessProbe: http(3306), fate: unready(REFUSED, 40) }),
    app('api', { fate: crash('store:3306: connection refused') }),
  ],
  [
    'dangling',
    app('api', {
      env: { ASSISTANT_ADDR: 'assistant:80', OTEL_ENDPOINT: 'http://collector:4317' },
      fate: thrice('lookup collector: no such host'),
    }),
  ],
  [
    'spare',
    app('api'),
    app('old', { replicas: 0 }),
    service('api', {
      ports: [
        { name: 'web', port: 80, targetPort: 8080 },
        { name: 'metrics', port: 9090 },
      ],
    }),
    service('api-replicas', { selector: { app: 'api', role: 'replica' } }),
  ],
  ['finished', app('api'), job('migrate', { status: { phase: 'Succeeded' } })],
  [
    'allowed',
    app('api'),
    service('api'),
    callsApi(),
    policy({
      podSelector: {},
      ingress: [{ from: [{ podSelector: { matchLabels: { app: 'web' } } }], ports: [{ port: 8080 }] }],
    }),
  ],
];

const OTHERS = [
  ['two', app('api', { fate: OOM }), service('api'), callsApi({ fate: unpulled('manifest unknown') })],
  [
    'released',
    app('api', {
      env: { PASSWORD: 'planted-1', MODE: 'planted-2', DB_ADDR: 'a:1' },
      resources: { limits: { memory: '1Gi' } },
    }),
  ],
];

const list = async (path) => (await cluster.admin.json(path)).items;

async function install(name, objects) {
  const labels = name === 'restricted' ? { 'pod-security.kubernetes.io/enforce': 'restricted' } : {};
  await cluster.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } });
  for (const one of objects) {
    const namespace = one.kind === 'PersistentVolume' ? undefined : name;
    await cluster.create({ ...one, metadata: { ...one.metadata, namespace } });
  }
}

async function read(namespace, alert?) {
  const question = alert
    ? { alert: { labels: alert, annotations: {} }, query: null }
    : { alert: null, query: `What is wrong in the namespace ${namespace}?` };
  const context = { http: cluster.admin, settings: {}, uiUrl: '', signal: new AbortController().signal };
  const { telemetry } = await survey({ ...context, subject: subjectAt(NOW, question) });
  const stored = JSON.parse(JSON.stringify(redactDeep(telemetry)));
  stored.cluster.at = NOW;
  return { ...question, relatedAlerts: [], service: null, noticedAt: NOW, until: null, telemetry: [stored] };
}

const named = ({ name, cause }) => `${name} ${cause?.replace('kubernetes.', '')}`;
const answerOf = ({ verdict, suspects }) =>
  verdict === 'root_cause'
    ? suspects
        .filter((one, rank) => !rank || one.separate)
        .map(named)
        .sort()
        .join(', ')
    : 'no verdict';
const answerIn = async (namespace, alert?) => answerOf(analyze(await read(namespace, alert)));

/** The controllers have done all that they can once the answer is the expected one, so this waits for it. */
async function expectAnswer(namespace, expected, alert?) {
  let answer;
  await eventually(async () => (answer = await answerIn(namespace, alert)) === expected).catch(() => undefined);
  expect(answer).toBe(expected);
}

async function roll(namespace, fields) {
  await eventually(
    async () => (await list(`/apis/apps/v1/namespaces/${namespace}/deployments`))[0].status.readyReplicas,
  );
  await cluster.patch(`/apis/apps/v1/namespaces/${namespace}/deployments/api`, {
    spec: { template: template('api', fields) },
  });
}

beforeAll(async () => {
  cluster = await startKubernetes({ requiresAccounts: true });
  [stopScheduler] = await Promise.all([
    cluster.startComponent('kubeScheduler'),
    cluster.startComponent('kubeControllerManager'),
  ]);
  kubelet = await startKubelet(cluster, NOW);
  await Promise.all(['one', 'two'].map((name) => kubelet.addNode(name)));
  for (const pool of ['closed', 'cordoned', 'small', 'growing', 'lost', 'crowded']) {
    const spec = { taints: [{ key: 'pool', value: pool, effect: 'NoSchedule' }], unschedulable: pool === 'cordoned' };
    await kubelet.addNode(pool, { metadata: { labels: { pool } }, spec });
  }
  const webhook = {
    name: 'guard.example.com',
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { service: { namespace: 'default', name: 'absent' } },
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'webhook' } },
    rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }],
  };
  await cluster.create(
    object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration')('guard', { webhooks: [webhook] }),
  );
  const cases = [...BROKEN.map(([name, , ...objects]) => [name, ...objects]), ...WELL, ...OTHERS];
  await Promise.all(cases.map(([name, ...objects]) => install(name, objects)));

  await Promise.all([
    roll('rolling', { image: 'api:2', readinessProbe: http(9090), fate: unready(REFUSED, 200) }),
    roll('released', {
      image: 'api:2',
      env: { PASSWORD: 'planted-3', MODE: 'planted-4', DB_ADDR: 'b:1' },
      resources: { limits: { memory: '64Mi' } },
      fate: OOM,
    }),
  ]);
  await eventually(
    async () =>
      (await list('/api/v1/namespaces/lost-node/pods')).filter(({ status }) => status.startTime).length === 20,
  );
  const silent = {
    type: 'Ready',
    status: 'Unknown',
    message: 'Kubelet stopped posting node status.',
    lastTransitionTime: new Date(),
  };
  await cluster.patch('/api/v1/nodes/lost/status', { status: { conditions: [silent] } });
  const pending = await eventually(async () =>
    (await list('/api/v1/namespaces/scaling/pods')).find(
      ({ status }) => status.conditions?.[0].reason === 'Unschedulable',
    ),
  );
  const involvedObject = { kind: 'Pod', namespace: 'scaling', name: pending.metadata.name };
  await cluster.create({
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name: 'up', namespace: 'scaling' },
    involvedObject,
    reason: 'TriggeredScaleUp',
  });
}, 600_000);

afterAll(async () => {
  await kubelet.stop();
  await cluster.stop();
});

it.each(BROKEN.map(([namespace, expected]) => [expected, namespace]))(
  'names %s in the namespace %s',
  async (expected, namespace) => {
    await expectAnswer(namespace, expected);
    const [{ title, reason, advice }] = analyze(await read(namespace)).suspects;
    expect(JSON.stringify([title, reason, advice])).not.toMatch(/not obtained|未获取|undefined/);
    expect(advice[0].command).toMatch(/^kubectl /);
  },
);

it.each(WELL.map(([namespace]) => namespace))('gives no verdict on the healthy namespace %s', async (namespace) => {
  const hasSettled = ({ status }) => status.startTime ?? status.conditions?.[0].reason === 'Unschedulable';
  await eventually(async () => (await list(`/api/v1/namespaces/${namespace}/pods`)).every(hasSettled));
  const input = await read(namespace);
  expect(input.telemetry[0].cluster.pods.length).toBeGreaterThan(0);
  expect(answerOf(analyze(input))).toBe('no verdict');
});

it('rules out the workloads along a chain, and those on a lost node', async () => {
  for (const namespace of ['victim', 'lost-node'])
    expect(
      analyze(await read(namespace))
        .ruledOut.map(({ name }) => name)
        .sort(),
    ).toEqual(['api', 'web']);
});

it('says both of two separate faults, though one workload calls the other', () =>
  expectAnswer('two', 'api oom_without_limit, web image_not_found'));

it('passes over a workload that has been broken for a month, unless the alert is about it', async () => {
  const aged = async (alert?) => {
    const input = await read('two', alert);
    for (const pod of input.telemetry[0].cluster.pods.filter(({ owner }) => owner.name === 'web'))
      Object.assign(pod, { createdAt: NOW - 30 * DAY, readySince: NOW - 30 * DAY });
    return answerOf(analyze(input));
  };
  expect(await aged()).toBe('api oom_without_limit');
  expect(await aged({ alertname: 'KubeDeploymentReplicasMismatch', namespace: 'two', deployment: 'web' })).toContain(
    'web image_not_found',
  );
});

it.each([
  ['KubePodCrashLooping', 'victim', { pod: 'api-5f6d7c8b9d-x2k4q', container: 'app' }, 'store oom_without_limit'],
  ['KubePodNotReady', 'db-full', { pod: 'api-5f6d7c8b9d-x2k4q' }, 'store connections_exhausted'],
  ['KubeDeploymentReplicasMismatch', 'quota', { deployment: 'api' }, 'budget quota_exceeded'],
  ['KubeDeploymentRolloutStuck', 'released', { deployment: 'api' }, 'api oom_killed'],
  ['KubeStatefulSetReplicasMismatch', 'victim', { statefulset: 'store' }, 'store oom_without_limit'],
  ['KubeJobFailed', 'job', { job_name: 'export' }, 'export permission_denied'],
  ['KubeQuotaFullyUsed', 'plain', { resourcequota: 'budget', resource: 'pods' }, 'budget quota_full'],
  ['KubeNodeUnreachable', 'monitoring', { node: 'lost' }, 'lost kubelet_silent'],
  ['KubeNodeNotReady', 'monitoring', { node: 'one' }, 'no verdict'],
  ['KubeDeploymentReplicasMismatch', 'login', { deployment: 'store' }, 'no verdict'],
  ['KubePersistentVolumeFillingUp', 'no-class', { persistentvolumeclaim: 'data' }, 'no verdict'],
  ['KubeClientCertificateExpiration', 'oom', {}, 'no verdict'],
  ['HighErrorRate', 'zero', { service: 'web' }, 'api scaled_to_zero'],
])('answers %s in %s from its own labels', (alertname, namespace, labels, expected) => {
  const reporter = {
    job: 'kube-state-metrics',
    service: 'kube-state-metrics',
    pod: 'kube-state-metrics-7c9d8b6f5d-k2x4q',
  };
  return expectAnswer(namespace, expected, {
    alertname,
    namespace,
    ...(alertname.startsWith('Kube') && reporter),
    ...labels,
  });
});

it('shows what a rollout changed, with no value of a variable, and survives a snapshot', async () => {
  const input = await read('released');
  const analysis = analyze(input);
  expect(analysis.changes.map(({ description }) => description)).toEqual([
    'Deployment released/api, revision 2: image: api:1 → api:2; limits.memory: 1Gi → 64Mi; env PASSWORD; env MODE; env DB_ADDR: a:1 → b:1; annotation fate',
  ]);
  expect(analysis.suspects[0].advice.map(({ command }) => command)).toEqual([
    'kubectl -n released set resources deployment/api -c app --limits=memory=128Mi',
    'kubectl -n released rollout undo deployment/api',
  ]);
  expect(JSON.stringify(input)).not.toContain('planted');
  expect(analyze(await readSnapshot([{ name: 'a.zip', bytes: writeSnapshot(input) }]))).toEqual(analysis);
});

it.each(['labels', 'target', 'protocol', 'probe-port', 'quota'])(
  'advises a patch that the API server takes, in %s',
  async (namespace) => {
    const [{ command }] = analyze(await read(namespace)).suspects[0].advice;
    const [, kind, name, body] = / patch (\w+)\/(\S+) --type=json -p '(.*)'$/.exec(command);
    const path = `${kind === 'deployment' ? '/apis/apps/v1' : '/api/v1'}/namespaces/${namespace}/${kind}s/${name}`;
    const { spec } = await cluster.admin.json(path, {
      method: 'PATCH',
      body,
      headers: { 'content-type': 'application/json-patch+json' },
    });
    if (kind === 'service') expect(await answerIn(namespace)).toBe('no verdict');
    else if (kind === 'resourcequota') expect(spec.hard).toEqual({ pods: '2' });
    else expect(spec.template.spec.containers[0].livenessProbe.httpGet.port).toBe(8080);
  },
);

it('names the scheduler once it has stopped', async () => {
  await stopScheduler();
  await install('unplaced', [app('api'), app('web')]);
  await expectAnswer('unplaced', 'kube-scheduler scheduler_silent');
});
