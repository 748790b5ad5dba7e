import { featuresOf, similarity } from './features';
import { occurrenceOf } from './occurrence';

const alert = { labels: { alertname: 'HighLatency' }, annotations: {} };
const suspectOf = (cause) => ({
  kind: 'database',
  name: 'orders',
  labels: {},
  fault: 'latency',
  cause,
  findingIds: [],
});
const profileOf = (cause) => ({
  features: featuresOf({ alert, suspects: [suspectOf(cause)], findings: [] }),
  terms: [],
});
const signatureOf = (cause) =>
  occurrenceOf(
    {
      alert,
      shared: true,
      title: '',
      headline: '',
      verdict: 'root_cause',
      analysis: { suspects: [suspectOf(cause)], findings: [] },
    },
    'en',
  ).signature;

it('tells two mechanisms of one culprit apart', () => {
  const lock = profileOf('postgres.blocked');
  expect(similarity(lock, profileOf('postgres.scans'))).toBeLessThan(similarity(lock, lock));
  expect(signatureOf('postgres.blocked')).not.toBe(signatureOf('postgres.scans'));
});

it('matches a case that was stored with no mechanism as well as ever', () => {
  const stored = profileOf(undefined);
  expect(similarity(profileOf('postgres.blocked'), stored)).toBe(similarity(stored, stored));
  expect(signatureOf('shift.latency')).toBe(signatureOf(undefined));
  expect(signatureOf('replica.lag')).toBe(signatureOf(undefined));
});
