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
