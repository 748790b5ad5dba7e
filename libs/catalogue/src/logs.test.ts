import fc from 'fast-check';
import { abridge, addressesIn, levelIn, signIn, STATED_BELOW_WARNING, withoutFrames } from './index';

it.each([
  ['E0102 10:11:12.345678       1 controller.go:114] sync failed', 'error'],
  ['I0102 10:11:12.345678       1 controller.go:114] no ERROR here', 'info'],
  ['fail: Shop.Orders[0]', 'error'],
  ['10:11:12 info: Shop.Orders[0] handled an exception', 'info'],
  ['[10:11:12 ERR] no stock', 'error'],
  ['2026/01/02 10:11:12 [error] 7#7: *1 no live upstreams', 'error'],
  ['ts=1 level=info msg="ERROR budget is fine"', 'info'],
  ['level=constructor', 'constructor'],
  ['the import did not fail: all is well', undefined],
])('reads the level of %s', (line, level) => {
  expect(levelIn(line)).toBe(level);
});

it('lets a store drop only lines whose own level is low', () => {
  const isDropped = (line) => new RegExp(STATED_BELOW_WARNING).test(line);
  expect(['{"ts":1,"level":"info","errors":0}', '2026-01-02 10:11:12 INFO 0 errors'].map(isDropped)).toEqual([
    true,
    true,
  ]);
  const errors = ['{"level":"error","req":{"level":"info"}}', 'level=error msg="bad level=info"', 'ERROR no INFO'];
  expect(errors.filter(isDropped)).toEqual([]);
});

it.each([
  ['main.go:53 dial tcp 10.0.3.7:5432: connect: connection refused', 'unreachable', ['10.0.3.7:5432']],
  ['2026-01-02T10:11:12Z Error: connect ECONNREFUSED cache:6379 status:500', 'unreachable', ['cache:6379']],
  ['ConnectException: Connection refused: stock/10.0.0.4:8080', 'unreachable', ['stock:8080']],
  ['read tcp 10.0.0.1:41234->10.0.0.2:6379: i/o timeout', 'unreachable', ['10.0.0.2:6379']],
  ["HTTPConnectionPool(host='stock', port=80): Read timed out.", 'timed_out', ['stock:80']],
  ['dial tcp: lookup db.data.svc on 10.96.0.10:53: no such host', 'unknown_host', ['db.data.svc']],
  ['connection to server at "db" (10.0.0.9), port 5432 failed: too many clients', 'connections_full', ['db:5432']],
  ['Get "https://me:pw@pay.example.com/v1": x509: certificate has expired', 'certificate', ['pay.example.com']],
  ["OOM command not allowed when used memory > 'maxmemory'", 'store_memory', []],
  ['order 17 has no items', undefined, []],
])('reads the sign and the address in %s', (line, sign, addresses) => {
  expect(signIn(line)).toBe(sign);
  expect(addressesIn(line).map(({ host, port }) => (port ? `${host}:${port}` : host))).toEqual(addresses);
});

it('keeps the messages of a stack trace, and the frames in which they arose', () => {
  const java = [
    'A: outer',
    '\tat a.B(B.java:1)',
    '\tat a.C(C.java:2)',
    'Caused by: D: inner',
    '\tat a.E(E.java:3)',
    '\t... 2 more',
  ];
  expect(withoutFrames(java.join('\n'))).toBe('A: outer\nCaused by: D: inner');
  expect(withoutFrames(java.join('\n'), true).split('\n')).toEqual([java[0], java[1], java[3], java[4]]);
  const python = ['Traceback:', '  File "a.py", line 1', '    a()', '  File "b.py", line 2', '    b()', 'E: last'];
  expect(withoutFrames(python.join('\n'), true).split('\n')).toEqual([python[0], python[3], python[5]]);
});

it('abridges any text to whole characters, within the length', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 60 }), fc.integer({ min: 8, max: 40 }), (text, length) => {
      const short = abridge(text, length);
      expect([short.length <= length, short.isWellFormed()]).toEqual([true, true]);
    }),
    { seed: 1 },
  );
});
