import fc from 'fast-check';
import { groupPastAlerts } from './past-alerts';
import { SystemMap } from './system-map';
import { groupingKeysOf } from './keys';

/** `calls` are [from, to, relation, origin], by name. `entities` adds to what is known of a name. */
function systemOf(calls = [], entities = {}) {
  const names = new Set([...calls.flatMap((call) => call.slice(0, 2)), ...Object.keys(entities)]);
  return new SystemMap(
    [...names].map((name) => ({ id: name, name, kind: 'service', labels: {}, aliases: [], ...entities[name] })),
    calls.map(([fromId, toId, relation = 'calls', origin = 'labels']) => ({ fromId, toId, relation, origin })),
  );
}

/** The sizes of the incidents that these alerts make. */
function sizes(alerts, { calls, entities, groupBy } = {}) {
  const past = alerts.map(({ name, minute = 0, until, ...labels }, index) => ({
    name: name ?? `Alert${index}`,
    labels,
    startedAt: minute * 60_000,
    endedAt: until === undefined ? null : until * 60_000,
  }));
  return groupPastAlerts(past, { system: systemOf(calls, entities), groupBy })
    .map(({ length }) => length)
    .sort((a, b) => b - a);
}
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const EXPORTER = {
  job: 'kube-state-metrics',
  service: 'kube-state-metrics',
  instance: '10.0.0.9:8080',
  namespace: 'shop',
};

it.each([
  ['one alert on 500 hosts', many(500, (n) => ({ name: 'Down', instance: `h${n}:9100` })), [500]],
  ['a node and its pods', [{ instance: 'n1:9100' }, ...many(40, (n) => ({ node: 'n1', pod: `app${n}-0` }))], [41]],
  ["a service and its workload's pod", [{ service: 'cart' }, { pod: 'cart-7d9f8b6c5d-x2x4z', namespace: 'shop' }], [2]],
  ['one alert on many services', many(30, (n) => ({ name: 'Errors', service: `s${n}` })), [30]],
  [
    'one alert on a few services of each of a few teams',
    many(15, (n) => ({ name: 'Errors', service: `s${n}`, namespace: `team${n % 5}` })),
    many(15, () => 1),
  ],
  [
    "one alert all over one team's namespace, and on one service of another",
    many(13, (n) => ({ name: 'Errors', service: `s${n}`, namespace: n === 3 || n === 12 ? `other${n}` : 'shop' })),
    [11, 1, 1],
  ],
  ['one alert in many namespaces', many(30, (n) => ({ name: 'Errors', service: 'web', namespace: `team${n}` })), [30]],
  ['the alerts of one job', [{ job: 'api' }, { job: 'api', instance: '10.0.0.1:80' }, { service: 'api' }], [3]],
  [
    'a host and the services on it',
    [
      { job: 'a', instance: 'h:1' },
      { job: 'b', instance: 'h:2' },
      { job: 'node', instance: 'h:9100' },
    ],
    [3],
  ],
  [
    'a full disk and the store on its host',
    [
      { instance: 'h:9100', mountpoint: '/data' },
      { job: 'mysqld-exporter', instance: 'h:9104' },
    ],
    [2],
  ],
  [
    "a CronJob's runs, hours apart",
    many(4, (n) => ({ ...EXPORTER, name: 'KubeJobFailed', job_name: `backup-2931000${n}`, minute: n * 360 })),
    [4],
  ],
])('joins %s', (_what, alerts, expected) => expect(sizes(alerts)).toEqual(expected));

it.each([
  [
    'one alert on two unrelated services',
    [
      { name: 'Errors', service: 'a' },
      { name: 'Errors', service: 'b' },
    ],
  ],
  [
    'one service name in two clusters',
    [
      { service: 'a', cluster: 'eu' },
      { service: 'a', cluster: 'us' },
    ],
  ],
  [
    'one service name in two namespaces',
    [
      { service: 'a', namespace: 'live' },
      { service: 'a', namespace: 'test' },
    ],
  ],
  ['alerts that began an hour apart', [{ service: 'a' }, { service: 'a', minute: 60 }]],
  [
    'pods that share only their exporter',
    [
      { ...EXPORTER, pod: 'a-0' },
      { ...EXPORTER, pod: 'b-0' },
    ],
  ],
  ['one alert on two jobs', many(2, (n) => ({ name: 'InstanceDown', job: `j${n}`, instance: `h${n}:80` }))],
  [
    "one alert on two teams' hosts",
    many(2, (n) => ({ name: 'InstanceDown', job: 'node', instance: `h${n}:9100`, team: `t${n}` })),
  ],
  ['two alerts on two hosts of one job', many(2, (n) => ({ job: 'machines', instance: `h${n}:9100` }))],
  ['two services that only share a host', many(2, (n) => ({ service: `s${n}`, node: 'n' }))],
  ['two disks of one host', many(2, (n) => ({ name: 'Full', instance: 'h:9100', mountpoint: `/d${n}` }))],
  [
    'two volumes that one kubelet reports',
    many(2, (n) => ({
      name: 'Full',
      job: 'kubelet',
      node: 'n',
      instance: '10.0.0.1:10250',
      persistentvolumeclaim: `v${n}`,
    })),
  ],
  ['two probed sites', many(2, (n) => ({ name: 'ProbeFailed', job: 'uptime', instance: `https://s${n}.example/` }))],
  ['two CronJobs', many(2, (n) => ({ ...EXPORTER, name: 'KubeJobFailed', job_name: `task${n}-29310000` }))],
])('keeps apart %s', (_what, alerts) => expect(sizes(alerts)).toEqual([1, 1]));

it('joins services along calls, but not two that only share a quiet caller', () => {
  const calls = [
    ['web', 'cart'],
    ['cart', 'db'],
    ['web', 'search'],
  ];
  expect(sizes([{ service: 'web' }, { service: 'db' }], { calls })).toEqual([2]);
  expect(sizes([{ service: 'search' }, { service: 'db' }], { calls })).toEqual([1, 1]);
  expect(sizes([{ service: 'search' }, { service: 'db' }, { service: 'web' }], { calls })).toEqual([3]);
});

it('joins by the labels that an admin added', () => {
  const alerts = [
    { service: 'a', rack: 'r1' },
    { service: 'b', rack: 'r1' },
  ];
  expect(sizes(alerts, { groupBy: ['rack'] })).toEqual([2]);
});

it('does not let steady noise chain a whole day into one incident', () => {
  expect(sizes(many(144, (n) => ({ service: 'a', minute: n * 10 }))).length).toBeGreaterThan(10);
});

it('groups alerts of one moment the same in any order', () => {
  const pick = (prefix) => fc.nat(5).map((n) => prefix + n);
  const alerts = fc.array(
    fc.record({ name: pick('A'), service: pick('s'), node: pick('n') }, { requiredKeys: ['name'] }),
    { maxLength: 12 },
  );
  fc.assert(
    fc.property(alerts, (list) => expect(sizes(list.toReversed())).toEqual(sizes(list))),
    { seed: 1, numRuns: 300 },
  );
});

it("counts the sender's group only for alerts that name nothing else", () => {
  const keys = (labels) => groupingKeysOf({ name: 'A', labels }, new SystemMap(), [], 'g').wanted.map(({ key }) => key);
  expect(keys({})).toContain('group:g');
  expect(keys({ service: 'a' })).not.toContain('group:g');
});

it('knows a store by its address and a service by the name that a proxy gives it', () => {
  const entities = {
    orders: { kind: 'database', aliases: ['a:9187'] },
    staff: { kind: 'database', aliases: ['b:9187'] },
  };
  const alerts = [
    { service: 'web@file' },
    { job: 'postgres', instance: 'a:9187' },
    { job: 'postgres', instance: 'b:9187' },
  ];
  expect(sizes(alerts, { entities, calls: [['web', 'orders']] })).toEqual([2, 1]);
  for (const origin of ['layers', 'traffic'])
    expect(sizes(alerts, { entities, calls: [['web', 'orders', 'calls', origin]] })).toEqual([1, 1, 1]);
});

it('follows an edge only in its own namespace', () => {
  const known = {
    calls: [['web', 'db']],
    entities: { web: { labels: { namespace: 'live' } }, db: { labels: { namespace: 'live' } } },
  };
  const pair = (namespace) => [
    { service: 'web', namespace: 'live' },
    { service: 'db', namespace },
  ];
  expect([sizes(pair('live'), known), sizes(pair('test'), known)]).toEqual([[2], [1, 1]]);
});

describe('a dead node under the rules of kube-prometheus', () => {
  const state = { job: 'kube-state-metrics', container: 'kube-rbac-proxy-main', instance: '10.42.0.7:8443' };
  const pod = (namespace, pod) => ({ name: 'KubePodNotReady', job: state.job, namespace, pod, minute: 5 });
  const deployment = (namespace, name) => [
    pod(namespace, `${name}-7d9f8b6c5d-x2x4z`),
    { name: 'KubeDeploymentReplicasMismatch', ...state, namespace, deployment: name, minute: 6 },
    { name: 'TargetDown', namespace, job: name, service: name, minute: -5 },
  ];
  const node = [
    { name: 'KubeNodeNotReady', ...state, node: 'worker-3', condition: 'Ready', status: 'true' },
    {
      name: 'KubeNodeUnreachable',
      ...state,
      node: 'worker-3',
      key: 'node.kubernetes.io/unreachable',
      effect: 'NoSchedule',
    },
  ];
  const agents = [
    { name: 'TargetDown', job: 'kubelet', service: 'kubelet', namespace: 'kube-system', minute: -5 },
    { name: 'TargetDown', job: 'node-exporter', service: 'node-exporter', namespace: 'monitoring', minute: -5 },
    { name: 'KubeCPUOvercommit', minute: -5 },
    { name: 'KubeMemoryOvercommit', minute: -5 },
    ...['kube-proxy', 'calico-node', 'node-exporter', 'fluent-bit'].flatMap((daemonset) => [
      pod('kube-system', `${daemonset}-x2x4z`),
      { name: 'KubeDaemonSetRolloutStuck', ...state, namespace: 'kube-system', daemonset },
      { name: 'KubeDaemonSetMisScheduled', ...state, namespace: 'kube-system', daemonset },
    ]),
  ];
  const stores = many(3, (n) => [
    pod('data', `store${n}-0`),
    { name: 'KubeStatefulSetReplicasMismatch', ...state, namespace: 'data', statefulset: `store${n}` },
  ]).flat();
  const storm = [...node, ...agents, ...stores, ...many(92, (n) => deployment(`team${n % 9}`, `app${n}`)).flat()];
  const unrelated = { name: 'KubePodCrashLooping', ...state, namespace: 'mail', pod: 'smtp-0', minute: 3 };

  it('makes one incident of its 300 alerts, in any order, and leaves an unrelated crash out', () => {
    expect(storm).toHaveLength(300);
    fc.assert(
      fc.property(fc.shuffledSubarray(storm, { minLength: storm.length }), (alerts) => {
        expect(sizes([unrelated, ...alerts])).toEqual([300, 1]);
        expect(sizes([unrelated, ...alerts].map((alert) => ({ ...alert, minute: 0 })))).toEqual([300, 1]);
      }),
      { seed: 1, numRuns: 10 },
    );
  });

  it('takes in a few workloads only if the model places them on it', () => {
    const alerts = [...node, ...deployment('shop', 'cart'), ...deployment('shop', 'search')];
    const calls = [
      ['cart', 'worker-3', 'runs_on'],
      ['search', 'worker-1', 'runs_on'],
    ];
    expect(sizes(alerts, { calls, entities: { 'worker-3': { kind: 'node' }, 'worker-1': { kind: 'node' } } })).toEqual([
      5, 3,
    ]);
  });
});
