import { readLabelled } from '../formats/alertmanager';
import { mergeSightings, withExternalLabels } from './sightings';

const LABELS = { alertname: 'Lag', job: 'db' };
const incomingAlertOf = (labels) => readLabelled({ labels: { ...LABELS, ...labels } }, 'test');
const alertmanager = (labels, suppressed = false) => ({
  sourceId: 'am',
  incoming: incomingAlertOf(labels),
  suppressed,
  partial: false,
});
const prometheus = (sourceId, external = {}, labels = {}) => ({
  sourceId,
  incoming: withExternalLabels(incomingAlertOf(labels), external),
  suppressed: false,
  partial: true,
});
const sourcesOf = (sightings) => mergeSightings(sightings).map(({ sourceIds }) => sourceIds);

it("folds a Prometheus pair and Alertmanager's copies into one alert", () => {
  const copies = ['a', 'b'].map((replica) => alertmanager({ cluster: 'eu', replica }));
  expect(sourcesOf([prometheus('p1', { cluster: 'eu', replica: 'a' }), prometheus('p2'), ...copies])).toHaveLength(1);
});

it('keeps apart the same alert of two clusters', () => {
  expect(
    sourcesOf([
      prometheus('eu', { cluster: 'eu' }),
      prometheus('us', { cluster: 'us' }),
      alertmanager({ cluster: 'eu' }),
    ]),
  ).toEqual([['am', 'eu'], ['us']]);
});

it("keeps apart alerts whose own label is a database's replica", () => {
  const own = [{ replica: 'db-1' }, { replica: 'db-2' }];
  expect(sourcesOf(own.flatMap((labels) => [prometheus('p', {}, labels), alertmanager(labels)]))).toHaveLength(2);
});

it('keeps a silenced alert silenced although Prometheus shows it', () => {
  expect(mergeSightings([prometheus('p'), alertmanager({ cluster: 'eu' }, true)])).toMatchObject([
    { suppressed: true },
  ]);
});
