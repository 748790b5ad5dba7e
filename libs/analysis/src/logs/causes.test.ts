import { failingService } from '@inquest/testing';
import { analyze } from '../analyze';
import { answerOf } from '../answer/answer';

const { step, signal, serving, lines, input } = failingService;

const DB = { job: 'orders-db', namespace: 'data', instance: '10.0.3.7:9187' };
const postgres = (up = 1) => [signal('postgres', 'up', DB, up), signal('postgres', 'transactions', DB, 60)];
const REFUSED = 'dial tcp 10.0.3.7:5432: connect: connection refused';

function verdictOf(telemetry) {
  const { verdict, suspects } = analyze(input(telemetry));
  return verdict === 'root_cause' ? `${suspects[0].name} ${suspects[0].title?.en ?? suspects[0].cause}` : null;
}

it.each([
  ['query failed: the database refused the connection', 'payment cannot connect to its database'],
  ['getaddrinfo ENOTFOUND rates.example.com', 'payment cannot resolve the name of rates.example.com'],
  [
    'Post "https://bank.example.com/pay": x509: certificate has expired',
    'payment is rejecting the certificate of bank.example.com',
  ],
  ['write /data/spool/1: no space left on device', 'payment is out of disk space'],
  ['open /data/spool/1: permission denied', 'payment is denied a permission'],
  [
    'could not extend file "base/5": No space left on device',
    'payment cannot write to its database, which is out of disk space',
  ],
  ['java.lang.OutOfMemoryError: Java heap space', 'payment is out of memory'],
  ['pq: sorry, too many clients already', 'payment is turned away by its database, which is out of connections'],
])('names the cause in "%s" on the service that logs it', (line, verdict) => {
  expect(verdictOf({ logs: lines('payment', line) })).toBe(verdict);
});

it.each([
  [
    'connection to server at "orders-db.data.svc.cluster.local", port 5432 failed: too many clients',
    'is out of connections',
  ],
  ['orders-db.data:5432: cannot execute INSERT in a read-only transaction', 'is read-only'],
  ['10.0.3.7:5432: password authentication failed for user "pay"', 'is refusing the login of payment'],
  ['10.0.3.7:5432: could not extend file "base/5/16384": No space left on device', 'is out of disk space'],
])('follows "%s" to a store in another namespace', (line, title) => {
  const { suspects, edges, verdict } = analyze(input({ metrics: postgres(), logs: lines('payment', line) }));
  expect(verdict).toBe('root_cause');
  expect(suspects[0]).toMatchObject({ name: 'orders-db', title: { en: title }, path: ['orders-db', 'payment'] });
  expect(edges).toEqual([{ from: 'payment', to: 'orders-db', relation: 'calls', origin: 'logs' }]);
});

it('reads the exception at the end of a stack trace', () => {
  const frames = '  File "/app/base.py", line 197, in respond\n    response = callback(request)\n'.repeat(8);
  const trace = (last) => lines('payment', `Internal Server Error\nTraceback:\n${frames}${last}`);
  expect(verdictOf({ logs: trace('OSError: No space left on device') })).toBe('payment is out of disk space');
  expect(analyze(input({ logs: trace('PoolError: pool exhausted') })).suspects[0].reason.en).toContain(
    'pool exhausted',
  );
});

it('joins the mechanism that the metrics show', () => {
  const analysis = analyze(input({ metrics: postgres(step(1, 0)), logs: lines('payment', REFUSED) }));
  const { suspects } = analysis;
  expect(suspects.map(({ cause }) => cause)).toEqual(['postgres.down']);
  expect(answerOf(analysis, 'en').support[0].text.en).toContain(REFUSED);
});

it('does not call a server down that its metrics show to be up', () => {
  expect(verdictOf({ metrics: postgres(), logs: lines('payment', REFUSED) })).toBe(
    'payment cannot connect to orders-db',
  );
});

it('blames a service that has fallen silent and takes no connections', () => {
  const metrics = serving('stock', step(0, undefined)).slice(1);
  const logs = lines('payment', 'Get "http://stock:8080/": dial tcp 10.96.0.4:8080: connection refused');
  expect(verdictOf({ metrics, logs })).toBe('stock is not taking connections');
});

it('does not take an outside host for the service of the same name', () => {
  const logs = lines('payment', 'Get "https://stock.example.com": x509: certificate has expired');
  expect(verdictOf({ metrics: serving('stock', 0), logs })).toMatch(/^payment is rejecting/);
});

it.each([
  ['was there all along', { logs: lines('payment', REFUSED, -1800) }],
  ['is in a bystander', { logs: lines('mailer', 'pq: too many clients'), metrics: serving('mailer', 0) }],
  ['may not be new, as the result was cut off', { logs: lines('payment', REFUSED), truncated: ['logs'] }],
  ['came twice', { logs: lines('payment', REFUSED).slice(0, 2) }],
  ['is about telemetry', { logs: lines('payment', 'dial tcp otel-collector:4317: connection refused') }],
  ["is about a user's login", { logs: lines('payment', 'authentication failed for customer 7') }],
  [
    'is rare among other new errors',
    { logs: [...lines('payment', REFUSED), ...Array(30).fill(lines('payment', 'null id')).flat()] },
  ],
])('convicts nobody by a line that %s', (_name, { metrics = [], ...rest }) => {
  expect(verdictOf({ metrics: [...metrics, ...postgres()], ...rest })).toBe('payment shift.errors');
});
