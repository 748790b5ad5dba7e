import { affinityOf } from './affinity';

/** A rate that is 20 a second, but for the given levels in a surge and in an outage. */
function rate(inSurge, inOutage) {
  const values = [20, inSurge, 20, 20, inOutage].flatMap((level) => Array(10).fill(level));
  return { times: values.map((_value, index) => index * 15_000), values };
}

it('takes a shared fall for a sign of use', () => {
  expect(affinityOf(rate(20, 0), rate(20, 0))).toBe('follows');
});

it('takes no notice of a shared fall if the store ignored a surge', () => {
  expect(affinityOf(rate(80, 0), rate(20, 0))).toBe('ignores');
});
