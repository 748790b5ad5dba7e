import { causeOf, isNewOutage, relationOf } from './causes';

const LOCK = {
  kind: 'database',
  name: 'db',
  labels: {},
  cause: 'postgres.blocked',
  confidence: 0.9,
  path: ['db', 'web'],
};
const cause = (suspect = {}, origin = 'clients', alert = { job: 'web' }) =>
  causeOf(
    { verdict: 'root_cause', suspects: [{ ...LOCK, ...suspect }], edges: [{ from: 'web', to: 'db', origin }] },
    alert,
  );
const episode = (fields = {}) => ({
  cause: cause(),
  from: 0,
  to: 600_000,
  owners: ['a'],
  scope: { environment: 'live' },
  handled: false,
  ...fields,
});

it.each([
  ['same', 'one cause at one time', {}],
  ['same', 'another owner, over a known edge', { owners: ['b'] }],
  ['same', 'an assumed edge, with one owner', { cause: cause({}, 'layers') }],
  [
    'same',
    "another owner's alert on the cause itself",
    { owners: ['b'], cause: cause({ path: ['db'] }, 'layers', { job: 'db' }) },
  ],
  ['owners', 'another owner, over an assumed edge', { owners: ['b'], cause: cause({}, 'layers') }],
  [
    'owners',
    'another owner, over no edge',
    { owners: ['b'], cause: cause({ path: ['db'] }, 'clients', { job: 'mail' }) },
  ],
  ['handled', 'an acknowledged incident', { handled: true }],
  ['scope', 'another environment', { scope: { environment: 'test' } }],
  [null, 'a later time', { from: 900_000, to: null }],
  [null, 'a verdict of medium confidence', { cause: cause({ confidence: 0.7 }) }],
  [null, 'another mechanism', { cause: cause({ cause: 'postgres.down' }) }],
  [null, 'a namesake in another namespace', { cause: cause({ labels: { namespace: 'b' } }) }],
  [null, 'no cause', { cause: null }],
])('answers %s for %s, either way round', (relation, _what, fields) => {
  expect([relationOf(episode(), episode(fields)), relationOf(episode(fields), episode())]).toEqual([
    relation,
    relation,
  ]);
});

it('takes a relapse for the same outage only if it has the same answer', () => {
  const pairs = [
    [cause(), cause({ confidence: 0.6 })],
    [null, null],
    [cause(), cause({ name: 'cache' })],
    [cause(), null],
  ];
  expect(pairs.map(([earlier, later]) => isNewOutage(earlier, later))).toEqual([false, false, true, true]);
});
