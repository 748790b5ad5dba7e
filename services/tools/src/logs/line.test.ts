import fc from 'fast-check';
import { toLogLine } from './line';
import { summarise } from './summary';

const time = Date.UTC(2026, 0, 2, 3, 4, 5);

it.each([time / 1000, time, time * 1000, `${time}000000`, '2026-01-02T11:04:05+08:00'])('reads the time %j', (ts) => {
  expect(toLogLine({ ts, msg: 'hello' }).time).toBe(time);
});

it("keeps the useful fields of a program's JSON inside a shipper's record, and no others", () => {
  const log = JSON.stringify({
    level: 50,
    msg: 'failed',
    err: { message: 'ECONNRESET' },
    reqId: 'r1',
    durationMs: 12,
    card: '4111',
  });
  expect(toLogLine({ '@timestamp': time, log, kubernetes: { container_name: 'cart', host: 'n1' } })).toEqual({
    ...{ time, level: 'error', message: 'failed', exception: 'ECONNRESET' },
    ...{ requestId: 'r1', latency: '12 ms', service: 'cart', host: 'n1' },
  });
});

it('gives a line that can be summarised, or null, for any JSON', () => {
  const record = fc.dictionary(fc.constantFrom('time', 'message', 'level', 'log', 'error', 'service'), fc.jsonValue());
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), record), (given) => {
      const line = toLogLine(given);
      expect(summarise('', line ? [line] : []).excerpt.split('\n')).toHaveLength(line ? 2 : 1);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it('shows a rare line among a flood of another', () => {
  const flood = Array.from({ length: 100 }, (_, index) => ({ time: time + index + 1, message: `retry ${index}` }));
  expect(summarise('', [{ time, message: 'disk failed' }, ...flood]).excerpt).toContain('disk failed');
});

it.each([
  [{ message: '{"level":"info","msg":"import finished","errors":0}', detected_level: 'error' }, 'info'],
  [{ message: 'INFO retried after an error', detected_level: 'error' }, 'info'],
  [{ message: '{"msg":"import finished","errors":0}' }, 'info'],
  [{ message: 'import finished errors=0' }, 'info'],
  [{ message: 'import failed errors=0' }, undefined],
  [{ message: 'no stock', detected_level: 'error' }, 'error'],
  [{ message: 'E0102 10:11:12.345678 1 sync.go:114] no pool', detected_level: 'unknown' }, 'error'],
])('takes the level of %j for %s', (record, level) => {
  expect(toLogLine(record, { time }).level).toBe(level);
});

it('keeps the exception at the end of a long stack trace, and no secret in it', () => {
  const frames = '  File "/app/handlers/base.py", line 197, in respond\n    response = callback(request)\n'.repeat(900);
  const message = `ERROR ${'long '.repeat(300)}\nTraceback:\n${frames}PoolError: password=planted-2 pool exhausted`;
  const line = toLogLine({ time, message });
  for (const text of [line.message, summarise('', [line]).excerpt]) {
    expect(text).toMatch(/PoolError: password=\[REDACTED\] pool exhausted$/);
  }
});
