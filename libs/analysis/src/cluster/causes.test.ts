import { analyze } from '../analyze';

// The checks meet a real control plane in the connector's tests. These are the states that it cannot be brought to there.

const NOW = Date.UTC(2026, 0, 1);
const ago = (minutes) => NOW - minutes * 60_000;
const meta = (name, namespace = 'shop') => ({ name, namespace, createdAt: ago(30), changedAt: ago(30) });
const container = {
  name: 'app',
  image: 'app',
  role: 'main',
  ports: [],
  settingPorts: [],
  requests: {},
  limits: {},
  probes: [],
  variables: [],
  addresses: [],
  configMaps: [],
  mounts: [],
};
const lists = [
  'pullSecrets',
  'claims',
  'nodeAffinity',
  'affinity',
  'antiAffinity',
  'spread',
  'tolerations',
  'gates',
  'nameservers',
  'hostAliases',
];
const spec = {
  ...Object.fromEntries(lists.map((list) => [list, []])),
  containers: [container],
  scheduler: 'default-scheduler',
  nodeSelector: {},
  hostNetwork: false,
  dnsPolicy: 'ClusterFirst',
};

const node = (name, conditions = [{ type: 'Ready', status: 'True' }], more = {}) => ({
  ...meta(name, ''),
  labels: {},
  cordoned: false,
  deleting: false,
  taints: [],
  conditions,
  allocatable: {},
  ...more,
});
const pod = (name, on, state = {}, more = {}) => ({
  ...meta(`${name}-${on}`),
  owner: { kind: 'Deployment', name },
  labels: {},
  spec: 0,
  node: on,
  phase: 'Running',
  ready: !Object.keys(state).length,
  containers: [{ name: 'app', ready: !Object.keys(state).length, restarts: 0, runningSince: ago(20), ...state }],
  ...more,
});
const crashing = (reason = 'Error') => ({
  restarts: 5,
  runningSince: undefined,
  ended: { reason, exitCode: 1, at: ago(1) },
});
const logOf = (name, text) => ({
  namespace: 'shop',
  pod: name,
  container: 'app',
  ended: true,
  lines: [{ time: ago(1), text }],
});

function answer(objects, question = {}, others = []) {
  const cluster = {
    at: NOW,
    focus: 'shop',
    specs: [spec],
    workloads: [],
    events: [],
    logs: [],
    services: [],
    nodes: [node('a'), node('b')],
    ...objects,
  };
  const input = {
    alert: null,
    relatedAlerts: [],
    service: null,
    query: 'What is wrong?',
    noticedAt: NOW,
    until: null,
    ...question,
  };
  const { verdict, suspects } = analyze({ ...input, telemetry: [...others, { cluster }] });
  return verdict === 'root_cause' ? `${suspects[0].name} ${suspects[0].cause}` : 'no verdict';
}

it("names the cluster's DNS, and not the workloads whose lookups fail", () => {
  const dns = pod('coredns', 'a', crashing('OOMKilled'), {
    namespace: 'kube-system',
    labels: { 'k8s-app': 'kube-dns' },
  });
  const logs = [logOf('api-a', 'dial tcp: lookup pay.example.com on 10.96.0.10:53: i/o timeout')];
  expect(answer({ pods: [dns, pod('api', 'a', crashing())], logs })).toBe('coredns kubernetes.oom_without_limit');
});

it('names a ready node on which several workloads fail, while their other replicas are well', () => {
  const pods = ['api', 'web', 'mail'].flatMap((name) => [pod(name, 'a', crashing()), pod(name, 'b')]);
  expect(answer({ pods })).toBe('a kubernetes.node_breaks_pods');
});

it('tells an eviction by the node from one for a limit of the pod', () => {
  const evicted = (message) =>
    ['1', '2'].map((name) =>
      pod('api', 'a', {}, { name, phase: 'Failed', ready: false, reason: 'Evicted', message, readySince: ago(2) }),
    );
  const nodes = [
    node('a', [
      { type: 'Ready', status: 'True' },
      { type: 'DiskPressure', status: 'True' },
    ]),
  ];
  expect(answer({ pods: evicted('The node was low on resource: ephemeral-storage.'), nodes })).toBe(
    'a kubernetes.node_disk_pressure',
  );
  expect(answer({ pods: evicted('Usage of EmptyDir volume "tmp" exceeds the limit "1Gi".') })).toBe(
    'api kubernetes.evicted',
  );
});

it('leaves alone a node that is joining, leaving or drained', () => {
  const down = [{ type: 'Ready', status: 'False', message: 'cni plugin not initialized' }];
  const leaving = { taints: [{ key: 'ToBeDeletedByClusterAutoscaler', effect: 'NoSchedule' }] };
  const withNode = (more) =>
    answer({ focus: undefined, pods: [pod('api', 'a')], nodes: [node('a'), node('b', down, more)] });
  expect([{ createdAt: ago(1) }, leaving, { cordoned: true }].map(withNode)).toEqual(Array(3).fill('no verdict'));
  expect(withNode({})).toBe('b kubernetes.node_network');
});

it('does not answer a question about yesterday with what broke today', () => {
  const objects = { pods: [pod('api', 'a', crashing('OOMKilled'))] };
  expect(answer(objects)).toBe('api kubernetes.oom_without_limit');
  expect(answer(objects, { noticedAt: ago(24 * 60), until: ago(23 * 60) })).toBe('no verdict');
});

it('says why a pod crashes, where kube-state-metrics only says that it does', () => {
  const labels = { alertname: 'KubePodCrashLooping', namespace: 'shop', pod: 'api-a', container: 'app' };
  const restarts = {
    name: 'restarts',
    labels: { namespace: 'shop', pod: 'api-0', container: 'app' },
    times: [ago(60), ago(10), ago(5), NOW],
    values: [0, 0, 2, 5],
  };
  const page = {
    labels: { ...labels, pod: 'api-0' },
    coveredFrom: ago(60),
    terms: [],
    situations: { crashLoop: { restarts: [restarts] } },
  };
  const question = { alert: { labels: page.labels, annotations: {} }, query: null };
  const objects = {
    pods: [pod('api', 'a', crashing(), { name: 'api-0' })],
    logs: [logOf('api-0', 'FATAL: password authentication failed for user "api"')],
  };
  expect(answer({ pods: [] }, question, [{ page }])).toMatch(/^api .*crash/);
  expect(answer(objects, question, [{ page }])).toBe('api kubernetes.login_refused');
});
