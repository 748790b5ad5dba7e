import fc from 'fast-check';
import { readLabelled } from '../formats/alertmanager';
import { exactMatchers, planSilences } from './plan';

const labels = fc.dictionary(fc.constantFrom('a', 'b', 'c', 'd'), fc.constantFrom('1', '2'), {
  minKeys: 1,
  noNullPrototype: true,
});

it('matches an alert, and no other that is firing', () => {
  fc.assert(
    fc.property(labels, fc.array(labels), (own, others) => {
      const matchers = Object.entries(exactMatchers(own, others));
      const matched = [own, ...others].filter((each) =>
        matchers.every(([name, value]) => (each[name] ?? '') === value),
      );
      expect(matched[0]).toBe(own);
      for (const each of matched) expect(each).toEqual(own);
    }),
    { seed: 1 },
  );
});

it('counts as left out what no source shows and what is past the limit, but not what is silenced', () => {
  const sightings = [[], ['known'], [], []].map((silencedBy, at) => ({
    sourceId: 'source',
    incoming: readLabelled({ labels: { alertname: `A${at}` }, status: { silencedBy } }, 'source'),
    suppressed: silencedBy.length > 0,
    partial: false,
  }));
  const fingerprints = ['elsewhere', ...sightings.map(({ incoming }) => incoming.fingerprint)];
  const alerts = fingerprints.map((fingerprint) => ({ id: fingerprint, name: '', fingerprint }));
  expect(planSilences(alerts, sightings, 2)).toMatchObject({
    plans: [{ matchers: { alertname: 'A0' } }, { matchers: { alertname: 'A2' } }],
    leftOut: 2,
  });
});
