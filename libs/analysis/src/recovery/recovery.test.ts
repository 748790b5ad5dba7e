import { checkRecovery } from './recovery';

const STEP = 15_000;
const NOW = Date.parse('2026-03-10T14:10:00Z');
const entity = { kind: 'service', name: 'api', labels: {} };

/** Checks a cause whose signal went from 1 to 0, and now reads so. */
function checkWith(values, fault = 'down') {
  const times = values.map((_, index) => NOW - (values.length - 1 - index) * STEP);
  const finding = { kind: 'state', entity, since: new Date(times[0]).toISOString() };
  const signals = [{ finding, query: 'up', usual: 1, bad: 0, source: 0 }];
  const telemetry = [{ metrics: [{ name: 'up', labels: { job: 'api' }, times, values }] }];
  return checkRecovery(
    { suspect: { ...entity, fault, path: ['api'] }, signals, firedAt: times[0], endedAt: NOW, now: NOW },
    { alert: null, relatedAlerts: [], service: 'api', query: null, noticedAt: NOW, until: NOW, telemetry },
  );
}

it.each([
  [[0, 0, 0, 0], 'not_recovered', 'api still does not answer.'],
  [[0, 0, 1, 0], 'not_recovered', 'api still does not answer.'],
  [[0, 0, 0, 1], 'unconfirmed', 'api answers again. It is too soon'],
  [[0, 0, 1, 1], 'recovered', 'Recovered at 14:09:45 UTC.'],
])('takes the samples %j for %s', (values, state, words) => {
  expect(checkWith(values)).toMatchObject({ state, text: { en: expect.stringContaining(words) } });
});

it('waits for a signal that is still on its way back, and not for one that has stopped halfway', () => {
  expect(checkWith([0, 0, 0.2, 0.5], 'capacity').state).toBe('unconfirmed');
  expect(checkWith([0, 0, 0.5, 0.5], 'capacity').state).toBe('not_recovered');
});
