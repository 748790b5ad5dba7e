import { startPrometheus } from '@inquest/programs';
import { readSnapshot } from '@inquest/snapshot';
import {
  addMember,
  addWorkspace,
  eventually,
  noisy,
  openBrowser,
  Recording,
  serveLocally,
  startInquest,
} from '@inquest/testing';

const HOUR = 3600;
// The offset keeps samples and alerts off the multiples of the scrape interval.
const zero = Math.floor(Date.now() / 1000 / HOUR) * HOUR - 6 * HOUR + 7;
const at = (second) => new Date((zero + second) * 1000).toISOString();
const during = (from, to) => (second) => second >= from && second < to;

/** Billing is slow at 1 h and search at 3 h. At 2 h an alert fires for nothing. */
const [slowBilling, slowSearch] = [during(HOUR - 120, HOUR + 600), during(3 * HOUR - 120, 3 * HOUR + 600)];

function history() {
  const recording = new Recording(zero, { from: -HOUR, to: 4 * HOUR, interval: 30 });
  const latency =
    (normal, ...faults) =>
    (second) =>
      normal + (faults.some((fault) => fault(second)) ? 0.8 : 0);
  const services = {
    web: latency(0.09, slowBilling, slowSearch),
    orders: latency(0.05, slowBilling),
    billing: latency(0.02, slowBilling),
    search: latency(0.03, slowSearch),
  };
  for (const [service, mean] of Object.entries(services)) {
    recording.gauge('up', { service, job: service }, 1);
    recording.histogram('http_server_request_duration_seconds', { service }, noisy(20, service), noisy(mean, service));
  }
  for (const [service, callee] of [
    ['web', 'orders'],
    ['web', 'search'],
    ['orders', 'billing'],
  ]) {
    const labels = { service, server_address: callee };
    recording.histogram(
      'http_client_request_duration_seconds',
      labels,
      noisy(20, callee),
      noisy(services[callee], callee),
    );
  }
  const alert = (labels, ...periods) =>
    recording.gauge('ALERTS', { alertstate: 'firing', severity: 'critical', ...labels }, (second) =>
      periods.some(([from, to]) => during(from, to)(second)) ? 1 : null,
    );
  alert({ alertname: 'Slow', service: 'web' }, [HOUR, HOUR + 600], [3 * HOUR, 3 * HOUR + 600]);
  alert({ alertname: 'Slow', service: 'web', alertstate: 'pending' }, [HOUR - 90, HOUR]);
  alert({ alertname: 'BudgetBurning', service: 'web' }, [HOUR + 300, HOUR + 600]);
  alert({ alertname: 'Slow', service: 'orders' }, [HOUR + 30, HOUR + 600]);
  alert({ alertname: 'Jumpy', service: 'search' }, [2 * HOUR, 2 * HOUR + 120], [2 * HOUR + 420, 2 * HOUR + 540]);
  alert({ alertname: 'Chatter', service: 'mail', severity: 'info' }, [1800, 2000]);
  alert({ alertname: 'AlwaysOn', service: 'mail' }, [-HOUR, 5 * HOUR]);
  return recording.openMetrics;
}

/** Stands before Prometheus. It notes each request, and can hold them or hide a service. */
async function watch(url) {
  const state = { asked: [], open: 0, most: 0, hold: () => undefined };
  const server = await serveLocally(async (request, response) => {
    state.most = Math.max(state.most, ++state.open);
    const body = Buffer.concat(await request.toArray()).toString() || undefined;
    const params = new URLSearchParams(body ?? request.url.split('?')[1]);
    state.asked.push(params);
    await state.hold(params);
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const reply = await fetch(url + request.url, { method: request.method, headers, body });
    const text = await reply.text();
    state.open--;
    response.writeHead(reply.status, { 'content-type': 'application/json' }).end(text);
  });
  return Object.assign(state, server);
}

let inquest, prometheus, proxy, client, first;

const finished = (id, caller = client) =>
  eventually(async () => {
    const backtest = await caller.getBacktest({ id });
    return !['finding', 'diagnosing'].includes(backtest.status) && backtest;
  }, 180_000);
const backtest = async (range = {}, caller = client) => finished((await caller.startBacktest(range)).id, caller);
const outagesOf = async ({ id }, only) => (await client.listBacktestOutages({ id, only })).items.reverse();

/** Holds the diagnoses' queries, and lets the search for past alerts through. */
function holdDiagnoses() {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  proxy.hold = (params) => (/ALERTS|\(up\[10m/.test(params.get('query')) ? undefined : held);
  return release;
}

beforeAll(async () => {
  [inquest, prometheus] = await Promise.all([startInquest(), startPrometheus({ openMetrics: history() })]);
  proxy = await watch(prometheus.url);
  client = inquest.client;
  await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: proxy.url });
  // These show only the present, and a backtest that asked them would be partial.
  await client.createConnection({ name: 'Cluster', kind: 'kubernetes', url: prometheus.url });
  await client.recordChange({ time: at(HOUR + 90), service: 'billing', description: 'the rollback' });
  await client.recordChange({ time: at(HOUR - 1500), service: 'mail', description: 'an earlier release' });
}, 300_000);

afterAll(() => Promise.all([inquest?.stop(), prometheus?.stop(), proxy?.stop()]));

// Each test starts where the one before it ended.
describe('a backtest', () => {
  it('groups past alerts into outages, and prints a verdict for each', async () => {
    const { code, stdout } = await inquest.command(['backtest', '--json']);
    expect(code).toBe(0);
    const said = JSON.parse(stdout).items.map(({ startsAt, alerts, verdict, suspects, partial }) => ({
      startsAt,
      alerts: alerts.map(({ name, service }) => `${name} ${service}`),
      cause: verdict === 'root_cause' ? suspects[0].name : verdict,
      partial,
    }));
    expect(said).toEqual([
      {
        startsAt: at(HOUR),
        alerts: ['Slow web', 'Slow orders', 'BudgetBurning web'],
        cause: 'billing',
        partial: false,
      },
      { startsAt: at(2 * HOUR), alerts: ['Jumpy search', 'Jumpy search'], cause: 'inconclusive', partial: false },
      { startsAt: at(3 * HOUR), alerts: ['Slow web'], cause: 'search', partial: false },
    ]);
    [first] = (await client.listBacktests({})).items;
    expect(first.counts).toMatchObject({ outages: 3, done: 3, rootCause: 2, inconclusive: 1, compared: 0 });
  }, 240_000);

  it('sends Prometheus two queries at a time', () => {
    expect(proxy.most).toBe(2);
  });

  it('knows nothing from later than a minute after the alert', async () => {
    const [{ diagnosticId, knownAt }] = await outagesOf(first);
    expect(knownAt).toBe(at(HOUR + 60));
    const { task, evidence, steps } = await client.getEvidenceChain({ id: diagnosticId });
    expect(task.alert).toMatchObject({ status: 'firing', endsAt: null });
    expect(task.analysis.changes.map(({ description }) => description)).toEqual(['an earlier release']);
    expect(JSON.stringify(evidence)).not.toContain('BudgetBurning');
    expect(steps.filter(({ connectionName }) => connectionName === 'Cluster')).toEqual([]);
    // As in a live diagnosis, the engine is asked about the moment of the alert, and not about the minute after it.
    const snapshot = await (await client.exportSnapshot({ id: diagnosticId })).arrayBuffer();
    const input = await readSnapshot([{ name: 'snapshot.zip', bytes: new Uint8Array(snapshot) }]);
    expect(input.until).toBeNull();

    proxy.asked.length = 0;
    await backtest({ from: at(3 * HOUR - 60), to: at(3 * HOUR + 45) });
    const ends = proxy.asked.map((params) => Number(params.get('time') ?? params.get('end')));
    expect(Math.max(...ends)).toBe(zero + 3 * HOUR + 60);
  });

  it('leaves no trace in incidents, history, the overview, cases or the model of the system', async () => {
    const [{ diagnosticId }] = await outagesOf(first);
    expect(await client.getCase({ id: diagnosticId })).toMatchObject({ awaitingConfirmation: true });
    for (const list of ['listIncidents', 'listAlerts', 'listDiagnostics', 'listCases'])
      expect([list, (await client[list]({})).items]).toEqual([list, []]);
    expect((await client.getOverview({})).counts.all).toBe(0);
    expect(await inquest.sql('SELECT 1 FROM diagnosis_requests')).toEqual([]);
    expect(await inquest.sql('SELECT 1 FROM system_entities')).toEqual([]);
  });

  it('scores the marks, and keeps the right causes as cases', async () => {
    const [billing, jumpy, search] = await outagesOf(first);
    await client.markBacktestOutage({ id: billing.id, mark: 'right' });
    await client.markBacktestOutage({ id: jumpy.id, mark: 'right' });
    await client.markBacktestOutage({ id: search.id, mark: 'wrong' });
    expect((await client.getBacktest(first)).counts).toMatchObject({ right: 2, wrong: 1, keepable: 1 });
    expect(await client.keepBacktestCases(first)).toEqual({ kept: 1, refused: [] });
    expect((await client.listCases({})).items).toMatchObject([
      { diagnosticId: billing.diagnosticId, state: 'confirmed', lastSeenAt: at(HOUR), occurrences: 1 },
    ]);
    const viewer = await addMember(inquest, 'viewer');
    await expect(viewer.client.markBacktestOutage({ id: search.id, mark: 'right' })).rejects.toMatchObject({
      status: 403,
    });
  });

  it('goes on after a restart, and shows which verdicts have changed since the last run', async () => {
    // As if an older version had blamed something else for the last outage.
    await inquest.sql(`UPDATE backtest_outages SET conclusion = 'other', mark = 'wrong' WHERE starts_at = $1`, [
      at(3 * HOUR),
    ]);
    const release = holdDiagnoses();
    const { id } = await client.startBacktest({});
    await eventually(async () => (await outagesOf({ id })).some(({ status }) => status === 'running'));
    await expect(client.startBacktest({})).rejects.toMatchObject({ code: 'BACKTEST_IN_PROGRESS' });
    await inquest.kill();
    release();
    await inquest.start();

    const { counts } = await finished(id);
    expect(counts).toMatchObject({ outages: 3, done: 3, failed: 0, compared: 3, changed: 1, keepable: 0 });
    const outages = await outagesOf({ id });
    expect(outages).toMatchObject([
      { changed: false, mark: 'right', kept: true },
      { changed: false, mark: 'right', kept: false },
      { changed: true, mark: null, previous: { mark: 'wrong' } },
    ]);
    expect(await outagesOf({ id }, 'changed')).toEqual([outages[2]]);
    // The case that was kept is of this very outage.
    expect((await client.getDiagnostic({ id: outages[0].diagnosticId })).similarCases).toEqual([]);
  }, 240_000);

  it('lets a live diagnosis go first, and stops when it is cancelled', async () => {
    const release = holdDiagnoses();
    const live = await client.startDiagnostic({ service: 'web' });
    const { id } = await client.startBacktest({});
    await eventually(async () => (await client.getBacktest({ id })).status === 'diagnosing');
    expect(new Set((await outagesOf({ id })).map(({ status }) => status))).toEqual(new Set(['queued']));
    await client.cancelDiagnostic(live);
    await eventually(async () => (await outagesOf({ id })).some(({ status }) => status === 'running'));

    expect(await client.cancelBacktest({ id })).toMatchObject({ status: 'cancelled', counts: { done: 0 } });
    release();
    expect(new Set((await outagesOf({ id })).map(({ status }) => status))).toEqual(new Set(['cancelled']));
  });

  it('is offered on Get started, fills its page in, and takes a mark there', async () => {
    const browser = await openBrowser(inquest);
    const { page } = browser;
    try {
      const release = holdDiagnoses();
      await browser.goto('/start');
      await page.getByRole('button', { name: 'Run the backtest' }).click();
      await page.getByText(/^0 of \d outages diagnosed/).waitFor();
      release();
      await page.getByRole('button', { name: 'Run again' }).waitFor();
      await page
        .getByRole('row')
        .filter({ hasText: 'search', hasNotText: 'Jumpy' })
        .getByRole('button', { name: 'Right' })
        .click();
      await page.getByText('3 of 3 right').waitFor();
      await page.getByRole('button', { name: 'Keep 1 right cause as a case' }).waitFor();
      await browser.check('backtest');
    } finally {
      await browser.close();
    }
  }, 240_000);
});

describe('a backtest with nothing to diagnose', () => {
  const reasonFor = async (from, to, caller) => (await backtest({ from: at(from), to: at(to) }, caller)).reason.code;

  it('says that Prometheus keeps nothing of the period, or that only unimportant alerts fired', async () => {
    expect(await reasonFor(-200 * HOUR, -199 * HOUR)).toBe('no_history');
    expect(await reasonFor(1700, 2100)).toBe('nothing_to_diagnose');
    expect(await reasonFor(600, 1200)).toBe('nothing_fired');
  });

  it('says that there is no Prometheus, no ALERTS series or no answer, and uses the alerts that were received', async () => {
    const { operator, operatorKey } = await addWorkspace(inquest);
    expect(await reasonFor(0, HOUR, operator)).toBe('no_connection');
    const recording = new Recording(zero, { from: 0, to: 600, interval: 60 });
    recording.gauge('up', { job: 'web' }, 1);
    const silent = await startPrometheus({ openMetrics: recording.openMetrics });
    try {
      await operator.createConnection({ name: 'Silent', kind: 'prometheus', url: silent.url });
      expect(await reasonFor(0, HOUR, operator)).toBe('no_alerts_series');
      const alert = { status: 'resolved', labels: { alertname: 'FromGrafana' }, startsAt: at(300), endsAt: at(500) };
      await fetch(`${inquest.url}/v1/ingest/alertmanager`, {
        method: 'POST',
        headers: { authorization: `Bearer ${operatorKey}` },
        body: JSON.stringify({ alerts: [alert] }),
      });
      expect((await backtest({}, operator)).counts).toMatchObject({ outages: 1, done: 1 });
    } finally {
      await silent.stop();
    }
    const failed = await backtest({ from: at(HOUR), to: at(2 * HOUR) }, operator);
    expect(failed).toMatchObject({ status: 'failed', errors: [expect.stringContaining('Silent: ')] });
  });

  it('refuses a range that is backwards or too long', async () => {
    await expect(client.startBacktest({ from: at(60), to: at(0) })).rejects.toThrow('must be before `to`');
    await expect(client.startBacktest({ from: at(-3000 * HOUR) })).rejects.toThrow('92 days at most');
  });
});
