import fc from 'fast-check';
import { quantile } from './statistics';

it('selects the same quantile as sorting would', () => {
  const values = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 1, maxLength: 400, size: 'max' });
  fc.assert(
    fc.property(values, fc.constantFrom(0, 0.25, 0.5, 1), (list, share) => {
      const sorted = list.toSorted((a, b) => a - b);
      const position = share * (list.length - 1);
      const below = sorted[Math.floor(position)]!;
      const above = sorted[Math.ceil(position)]!;
      expect(quantile(list, share)).toBeCloseTo(below + (above - below) * (position % 1));
    }),
    { seed: 1 },
  );
});
