import fc from 'fast-check';
import { CallGraph } from './call-graph';
import { Grouping, tiesOf } from './grouping';
import { IncidentBook } from './incident-book';

/** The sizes of the incidents that these alerts make. */
function sizes(alerts, { calls = [], groupBy = [] } = {}) {
  const book = new IncidentBook('workspace', Date.now());
  const grouping = new Grouping(book, []);
  const graph = new CallGraph(calls.map(([client, server]) => ({ client, server })));
  alerts.forEach(({ name, minute = 0, group, ...labels }, index) => {
    const alert = {
      name: name ?? `Alert${index}`,
      severity: null,
      rank: 1,
      labels,
      annotations: {},
      startedAt: minute * 60_000,
    };
    grouping.place(alert, tiesOf(alert, group, groupBy, graph), null, false);
  });
  return [...book.incidents.values()]
    .map(({ alertCount }) => alertCount)
    .filter(Boolean)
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
  ["alerts that name nothing, in one sender's group", [{ group: 'g' }, { group: 'g' }], [2]],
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
  [
    "services that share only the sender's group",
    [
      { service: 'a', group: 'g' },
      { service: 'b', group: 'g' },
    ],
  ],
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
