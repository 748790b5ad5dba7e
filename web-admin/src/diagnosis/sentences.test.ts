import { withTimes } from './sentences';

const iso = (time) => `<${new Date(time).toISOString()}>`;
const justAfterMidnight = Date.parse('2026-03-02T00:05:00Z');

describe('the times in a sentence', () => {
  it('fall on the day nearest the trouble, even across midnight', () => {
    expect(withTimes('rose at 23:58:00 UTC, until 00:07:30 UTC.', justAfterMidnight, iso)).toBe(
      'rose at <2026-03-01T23:58:00.000Z>, until <2026-03-02T00:07:30.000Z>.',
    );
  });

  it('keep a date of their own', () => {
    expect(withTimes('于 2025-01-02 03:04:05 UTC 开始', justAfterMidnight, iso)).toBe(
      '于 <2025-01-02T03:04:05.000Z> 开始',
    );
  });

  it.each(['the line "expired at 10:00:00 UTC" is new', '日志“at 10:00:00 UTC”', 'at 77:00:00 UTC', 'at 10:00:00'])(
    'are left alone in %s',
    (text) => expect(withTimes(text, justAfterMidnight, iso)).toBe(text),
  );
});
