import { check } from './check';

const move = (work, holder, at, state, token = null) => ({
  ...{ work, holder, at, token },
  taken: state === 'taken',
  finished: state === 'finished',
});

/** A write whose worker died during the run, and a diagnosis that kills its workers. */
function sound() {
  const events = ['1 step a', '2 complete b'];
  const visitor = { acknowledged: true, pushed: false };
  return {
    cases: [
      { ...visitor, token: 'w', pushed: true, diagnosticId: 'd1', heard: [...events], approved: true, votedOn: 'm' },
      { ...visitor, token: 'poison', diagnosticId: 'd2', heard: [...events] },
    ],
    diagnoses: [
      { id: 'd1', token: 'w', status: 'succeeded', error: null, reports: 1, events, endedAt: 20_000 },
      { id: 'd2', token: 'poison', status: 'failed', error: 'Its worker died.', reports: 1, events },
    ],
    alerts: ['w'],
    votes: ['m'],
    arrivals: ['logs w', 'logs w', 'restart w'],
    moves: [
      move('job', 'a', 0, 'taken'),
      move('read', 'a', 1, 'taken', 'logs w'),
      move('read', 'b', 9000, 'taken', 'logs w'),
      move('read', 'b', 9001, 'finished', 'logs w'),
      move('write', 'b', 9002, 'taken', 'restart w'),
      move('write', 'b', 9003, 'waiting', 'restart w'),
      move('write', 'b', 9004, 'taken', 'restart w'),
      move('job', 'b', 19_000, 'taken'),
    ],
    deaths: [{ holder: 'a', at: 1000 }],
    outages: [{ from: 2000, to: 6000 }],
    crashes: [],
    endedAt: 60_000,
  };
}

const broken = (record) => check(record).flatMap(([name, faults]) => (faults.length ? [name] : []));

it('passes a run in which an interrupted read was repeated and Postgres delayed a takeover', () => {
  expect(broken(sound())).toEqual([]);
});

const again = (record, changes) => record.diagnoses.push({ ...record.diagnoses[0], id: 'd3', ...changes });

it('passes a second look at an incident, which reads again and whose write nobody approves', () => {
  const record = sound();
  again(record, { createdAt: 80_000, status: 'awaiting_approval' });
  record.arrivals.push('logs w');
  record.moves.push({ ...move('read again', 'b', 81_000, 'taken', 'logs w'), diagnosticId: 'd3' });
  expect(broken(record)).toEqual([]);
});

it.each([
  ['a second diagnosis that comes too soon', 'is lost', (record) => again(record, { createdAt: 25_000 })],
  [
    'a second look that never ends',
    'ends once',
    (record) => again(Object.assign(record, { endedAt: 200_000 }), { createdAt: 80_000, status: 'running' }),
  ],
  ['a lost alert', 'is lost', (record) => record.alerts.pop()],
  ['a lost vote', 'is lost', (record) => record.votes.pop()],
  ['a lost diagnosis', 'is lost', (record) => record.diagnoses.shift()],
  ['a diagnosis that never ends', 'ends once', (record) => (record.diagnoses[0].status = 'running')],
  ['a second report', 'ends once', (record) => record.diagnoses[0].reports++],
  [
    'a read after its end',
    'is repeated',
    (record) => record.arrivals.push('logs w') && record.moves.push(move('read', 'b', 20_000, 'taken', 'logs w')),
  ],
  ['a second write', 'runs twice', (record) => record.arrivals.push('restart w')],
  ['a write that nobody approved', 'runs twice', (record) => (record.cases[0].approved = false)],
  ['events out of order', 'in order', (record) => record.cases[0].heard.reverse()],
  ['a missing event', 'in order', (record) => record.cases[0].heard.pop()],
  ['a late takeover', 'resumes', (record) => record.outages.pop()],
  ['no takeover', 'resumes', (record) => record.moves.pop()],
  ['a failure with no reason', 'kills its worker', (record) => (record.diagnoses[1].error = null)],
  [
    'a bystander that failed',
    'kills its worker',
    (record) => Object.assign(record.diagnoses[0], { status: 'failed', error: 'Its worker died.' }),
  ],
])('finds %s, and nothing else', (_, guarantee, tamper) => {
  const record = sound();
  tamper(record);
  expect(broken(record)).toEqual([expect.stringContaining(guarantee)]);
});
