import { TECHNOLOGIES, technologyOfMetric } from '@inquest/catalogue';
import { Recording, startInquest, startPrometheus } from '@inquest/testing';
import { all, SLOW, slowService } from './case';
import { PLATFORMS } from './platforms';
import { PROXIES } from './proxies';
import { BUSY_QUEUES, QUEUES } from './queues';
import { BUSY_RUNTIMES, RUNTIMES } from './runtimes';
import { BUSY_STORES, STORES } from './stores';

/** Every alert fires here, long enough ago that Prometheus takes the samples as history. */
const ZERO = (Math.floor(Date.now() / 3_600_000) - 3) * 3600 - 600;
/** Each case has a cluster of its own, so any leak from one into another shows. */
const CASES = [...STORES, ...QUEUES, ...PROXIES, ...RUNTIMES, ...PLATFORMS].map((one, index) => ({
  ...one,
  cluster: `c${index}`,
}));
const INNOCENT = { cluster: 'busy', alert: SLOW, series: [slowService(...BUSY_RUNTIMES), BUSY_STORES, BUSY_QUEUES] };

let inquest, prometheus;

beforeAll(async () => {
  const recording = new Recording(ZERO, { from: -1500, to: 0, interval: 15 });
  for (const { series, cluster } of [...CASES, INNOCENT]) all(...series)(recording, { cluster });
  [inquest, prometheus] = await Promise.all([startInquest(), startPrometheus({ openMetrics: recording.openMetrics })]);
  await inquest.client.createConnection({ name: 'Prometheus', kind: 'prometheus', url: prometheus.url });
}, 180_000);
afterAll(() => Promise.all([inquest?.stop(), prometheus?.stop()]));

const ask = async (path, query = {}) =>
  (await (await fetch(`${prometheus.url}/api/v1/${path}?${new URLSearchParams(query)}`)).json()).data;

/** Diagnoses the alert that the rule really raises in the case's cluster. */
async function diagnose({ alert: rule, cluster }) {
  const { result } = await ask('query', { query: rule, time: ZERO });
  const { __name__, ...labels } = result.find(({ metric }) => metric.cluster === cluster).metric;
  const alert = {
    labels: { ...labels, alertname: 'Page', severity: 'critical' },
    startsAt: new Date(ZERO * 1000).toISOString(),
    context: { generatorURL: `/graph?${new URLSearchParams({ 'g0.expr': rule })}` },
  };
  const { id } = await inquest.client.startDiagnostic({ alert });
  await inquest.client.waitForDiagnostic(id);
  const diagnostic = await inquest.client.getDiagnostic({ id });
  if (process.env.TEST_LOGS) process.stderr.write(`${diagnostic.report.markdown}\n\n`);
  expect(diagnostic).toMatchObject({ status: 'succeeded', partial: false });
  return diagnostic;
}

it('has a case with the metrics of every technology', async () => {
  const covered = (await ask('label/__name__/values')).map(technologyOfMetric);
  expect(TECHNOLOGIES.filter((technology) => !covered.includes(technology)).map(({ id }) => id)).toEqual([]);
});

it('has only queries that Prometheus runs', async () => {
  for (const { query } of TECHNOLOGIES.flatMap(({ signals }) => Object.values(signals))) {
    const filled = query.replaceAll('$by', 'cluster,job').replaceAll('$where', 'job!=""').replaceAll('$window', '1m');
    expect([query, (await ask('query', { query: filled, time: ZERO }))?.resultType]).toEqual([query, 'vector']);
  }
});

it.each(CASES)('names $name', async (one) => {
  const { verdict, suspects } = await diagnose(one);
  const [first] = suspects;
  expect({ verdict, ...first }).toMatchObject({ verdict: 'root_cause', ...one.blames });
  expect(`${first.reason.en} ${first.reason.zh}`).not.toMatch(/[{}]|NaN|undefined|Infinity/);
});

it('blames no mechanism of a system that was always busy', async () => {
  const { suspects } = await diagnose(INNOCENT);
  const codes = TECHNOLOGIES.flatMap(({ causes }) => causes.map(({ code }) => code));
  expect(suspects.map(({ name }) => name)).toEqual(['store-front']);
  expect(codes).not.toContain(suspects[0].cause);
});
