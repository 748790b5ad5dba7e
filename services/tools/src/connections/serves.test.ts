import fc from 'fast-check';
import { serving } from './serves';

const eu = { kind: 'prometheus', serves: { cluster: 'eu-*|staging' } };
const us = { kind: 'prometheus', serves: { cluster: 'us' } };
const logs = { kind: 'loki', serves: {} };

it("gives each cluster's alert its own connections, and those that serve all", () => {
  expect(serving([eu, us, logs], { cluster: 'eu-1' })).toEqual([eu, logs]);
  expect(serving([eu, us, logs], { cluster: 'asia' })).toEqual([logs]);
});

it('gives an alert without the label every connection that might be its own, unless one surely is', () => {
  const everywhere = { kind: 'prometheus', serves: {} };
  expect(serving([eu, us], {})).toEqual([eu, us]);
  expect(serving([eu, us, everywhere], {})).toEqual([everywhere]);
});

it('matches patterns as the equivalent regular expression does', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[ab*|]{1,8}$/), fc.stringMatching(/^[ab]{0,8}$/), (pattern, value) => {
      const served = serving([{ kind: 'k', serves: { label: pattern } }], { label: value }).length === 1;
      expect(served).toBe(new RegExp(`^(?:${pattern.replaceAll('*', '.*')})$`).test(value));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
