import { formatValue } from './units';

it.each([
  [0.4234, 'seconds', '423 ms'],
  [0.00021, 'seconds', '210 µs'],
  [0, 'seconds', '0 s'],
  [5400_000, 'milliseconds', '90 min'],
  [1.5 * 2 ** 30, 'bytes', '1.5 GiB'],
  [0.9996, 'ratio', '99.96%'],
  [1234567, 'count', '1,234,567'],
] as const)('writes %d %s as %s', (value, unit, text) => {
  expect(formatValue(value, unit)).toBe(text);
});
