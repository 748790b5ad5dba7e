import { eventually, Recording, startInquest, startPrometheus } from '@inquest/testing';
import { all, FAILING, gauge, labelled, SLOW, slowService, target } from './technologies/case';

/** The alerts fired ten minutes ago. The samples go on into the future, as if Prometheus were still scraping. */
const ZERO = Math.floor(Date.now() / 15_000) * 15 - 600;
const MENDED = 240;
const at = (second) => new Date((ZERO + second) * 1000).toISOString();
const until = (bad, well) => (second) => (second <= MENDED ? bad : well);

const database = (waiting) =>
  target(
    'ledger',
    'db-1:9187',
    gauge('pg_up', {}, 1),
    gauge('pg_stat_activity_count', { state: 'active', wait_event_type: 'Lock' }, 0, waiting),
  );
const pod = (name, errors, isRunning) =>
  labelled({ job: 'store-front', pod: name, instance: name }, (recording, labels) => {
    const whileRunning = (level) => (second) => (isRunning(second) ? level(second) : null);
    recording.gauge(
      'up',
      labels,
      whileRunning(() => 1),
    );
    recording.counter(
      'http_requests_total',
      { ...labels, code: '200' },
      whileRunning(() => 20),
    );
    recording.counter('http_requests_total', { ...labels, code: '500' }, whileRunning(errors));
  });

const SYSTEMS = {
  unlocked: [slowService(), database(until(9, 0))],
  piling: [slowService(), database((second) => 9 + Math.max(0, second - 300) / 10)],
  corrected: [slowService(), database(until(9, 0))],
  blind: [slowService(), database(until(9, null))],
  replaced: [
    pod(
      'store-front-7d9f8c6b5-x2x4z',
      (second) => (second > -150 ? 12 : 0),
      (second) => second <= MENDED,
    ),
    pod(
      'store-front-5c8b7d9f6-q7w2k',
      () => 0,
      (second) => second >= MENDED - 30,
    ),
  ],
};

let inquest, prometheus;

beforeAll(async () => {
  const recording = new Recording(ZERO, { from: -1500, to: 1800, interval: 15 });
  for (const [cluster, series] of Object.entries(SYSTEMS)) all(...series)(recording, { cluster });
  [inquest, prometheus] = await Promise.all([startInquest(), startPrometheus({ openMetrics: recording.openMetrics })]);
  await inquest.client.createConnection({ name: 'Prometheus', kind: 'prometheus', url: prometheus.url });
}, 120_000);
afterAll(() => Promise.all([inquest?.stop(), prometheus?.stop()]));

function send(cluster, rule, status, startsAt = at(0)) {
  const alert = {
    status,
    labels: { alertname: 'Page', job: 'store-front', cluster, severity: 'critical' },
    startsAt,
    ...(status === 'resolved' && { endsAt: at(400) }),
    generatorURL: `http://prometheus.example/graph?${new URLSearchParams({ 'g0.expr': rule })}`,
  };
  return inquest.client.ingestAlerts({
    format: 'alertmanager',
    body: JSON.stringify({ version: '4', status, alerts: [alert] }),
  });
}

const incidentIn = async (cluster) => (await inquest.client.listIncidents({ label: [`cluster=${cluster}`] })).items[0];

/** Fires the alert, waits for its verdict, ends it, and waits for the check. */
async function play(cluster, rule = SLOW) {
  await send(cluster, rule, 'firing');
  await eventually(async () => (await incidentIn(cluster)).diagnosis?.status === 'succeeded');
  expect((await incidentIn(cluster)).diagnosis.verdict).toBe('root_cause');
  await send(cluster, rule, 'resolved');
  return eventually(async () => {
    const incident = await incidentIn(cluster);
    return incident.recovery && incident;
  });
}

it("dates the recovery by the cause's own signal, cites it, and keeps it in the case", async () => {
  const { recovery, diagnosticId: id } = await play('unlocked');
  expect(recovery).toMatchObject({ state: 'recovered', recoveredAt: at(MENDED + 15), suggestedFix: null });
  expect(recovery.text.en).toMatch(/^Recovered at [\d:]+ UTC\. On ledger, .* went from 9 back to 0\.$/);

  const { task, evidence, runs, messages } = await inquest.client.getEvidenceChain({ id });
  expect(task).toMatchObject({ status: 'succeeded', verdict: 'root_cause', recovery });
  expect(runs.map(({ kind }) => kind)).toEqual(['diagnosis', 'recovery']);
  expect(messages).toHaveLength(2);
  const cited = evidence.find((item) => item.id === recovery.evidenceIds[0]);
  expect(cited.query).toContain('pg_stat_activity_count');
  expect(cited.finding.chart.values.at(-1)).toBe(0);
  expect(await eventually(async () => (await inquest.client.getCase({ id })).case.recovery)).toBe(recovery.text.en);

  await send('unlocked', SLOW, 'firing', at(500));
  expect(await incidentIn('unlocked')).toMatchObject({ status: 'open', recovery: null });
});

it('says so when the alert has ended and the cause has not', async () => {
  const { recovery } = await play('piling');
  expect(recovery).toMatchObject({ state: 'not_recovered', recoveredAt: null });
  expect(recovery.text.en).toMatch(/^The alerts have ended, but the cause has not\. On ledger, .* getting worse/);
});

it('does not take a signal that is gone for one that is well', async () => {
  const { recovery } = await play('blind');
  expect(recovery).toMatchObject({ state: 'unconfirmed', recoveredAt: null });
});

it('does not check a cause that someone has corrected on another diagnosis of the outage', async () => {
  const { client } = inquest;
  const diagnosed = () =>
    eventually(async () => {
      const incident = await incidentIn('corrected');
      return incident.diagnosis?.status === 'succeeded' && incident;
    });
  await send('corrected', SLOW, 'firing');
  const first = await diagnosed();
  const { id } = await client.diagnoseIncident({ id: first.id });
  await eventually(async () => (await diagnosed()).diagnosticId === id);
  await client.reviewCase({ id: first.diagnosticId, cause: 'The load balancer was draining.' });

  await send('corrected', SLOW, 'resolved');
  const CHECKED =
    "SELECT FROM outbox WHERE name = 'checkRecovery' AND payload ->> 'incidentId' = $1 AND completed_at IS NOT NULL";
  await eventually(async () => (await inquest.sql(CHECKED, [first.id])).length);
  const { task, runs } = await client.getEvidenceChain({ id });
  expect(task.verdict).toBe('root_cause');
  expect(runs.map(({ kind }) => kind)).toEqual(['diagnosis']);
});

it('follows a service to the pods that replaced the broken one, and offers the rollback as the fix', async () => {
  const { client } = inquest;
  await client.recordChange({
    time: at(MENDED - 40),
    service: 'store-front',
    kind: 'deploy',
    description: 'Roll back to 4.1',
  });
  await client.recordChange({ time: at(MENDED - 20), service: 'mailer', kind: 'deploy', description: '2.0' });
  const { recovery } = await play('replaced', FAILING);
  expect(recovery.text.en).toMatch(/^Recovered at [\d:]+ UTC, after the rollback of store-front at [\d:]+ UTC\./);
  expect(recovery.suggestedFix.en).toBe('The rollback of store-front: Roll back to 4.1');
  expect(recovery.evidenceIds).toHaveLength(2);
});
