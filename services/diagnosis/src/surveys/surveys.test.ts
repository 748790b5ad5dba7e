import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startPrometheus } from '@inquest/programs';
import {
  addWorkspace,
  eventually,
  freePort,
  noisy,
  openBrowser,
  Recording,
  ROOT,
  startInquest,
} from '@inquest/testing';

const LICENCES = /```yaml\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/checks.md'), 'utf8'))[1];
const now = Math.floor(Date.now() / 1000);
const ONSET = now - 600;
const alert = {
  labels: { alertname: 'OrdersSlow', job: 'orders', severity: 'critical' },
  annotations: { summary: 'orders is slow' },
  startsAt: new Date((ONSET + 90) * 1000).toISOString(),
};

/** `orders` runs out of licences and turns slow. It calls a Postgres by an address that its exporter does not give. */
function recordShop() {
  const recording = new Recording(ONSET, { from: -2400, to: 900, interval: 15 });
  const then = (before, after) => (second) => (second < 0 ? before : after);
  const target = (job, instance, up = 1) => {
    recording.gauge('up', { job, instance }, up);
    return { job, instance };
  };
  const orders = target('orders', 'app-1:8080');
  const search = target('search', 'app-2:8080');
  recording.histogram('http_server_request_duration_seconds', orders, 20, noisy(then(0.05, 0.9), 'orders'));
  recording.histogram('http_server_request_duration_seconds', search, 20, noisy(0.03, 'search'));
  const store = { server_address: '10.0.3.7', server_port: '5432', db_system_name: 'postgresql' };
  recording.histogram('db_client_operation_duration_seconds', { ...orders, ...store }, 40, noisy(0.004, 'queries'));
  recording.gauge('licence_seats_used', orders, then(12, 50));
  recording.gauge('licence_seats_limit', orders, 50);
  recording.gauge('process_start_time_seconds', search, (second) => ONSET + (second < -1200 ? -90_000 : -1200));
  for (const name of ['ledger', 'archive']) {
    const exporter = target(name, `${name}-exporter:9187`);
    recording.gauge('pg_up', exporter, 1);
    recording.gauge('pg_tenant_quota_ratio', exporter, 0.3);
  }
  const spool = target('spool', 'spool-1:9000');
  recording.gauge('spool_depth', spool, (second) => (second < -1800 || second > -1500 ? 4 : 900));
  for (let shard = 0; shard < 30; shard++) recording.gauge('spool_files', { ...spool, shard: `${shard}` }, 1);
  target('mailer', 'mail-1:9000', 0);
  return recording.openMetrics;
}

let inquest, client, prometheus, browser;
beforeAll(async () => {
  [inquest, prometheus] = await Promise.all([
    startInquest({ env: { INQUEST_SYSTEM_REFRESH_MINUTES: '15' } }),
    startPrometheus({ openMetrics: recordShop() }),
  ]);
  client = inquest.client;
});
afterAll(() => Promise.all([inquest.stop(), prometheus.stop(), browser?.close()]));

const refreshed = (as = client) =>
  eventually(async () => {
    const spots = await as.listBlindSpots();
    return !spots.refreshing && spots.items;
  });
const diagnose = async () => client.waitForDiagnostic((await client.startDiagnostic({ alert })).id);
const entityNamed = async (wanted) =>
  client.getSystemEntity((await client.getSystemMap()).entities.find(({ name }) => name === wanted));
async function edges() {
  const map = await client.getSystemMap();
  const nameOf = (id) => map.entities.find((entity) => entity.id === id).name;
  return map.edges.map(({ fromId, toId, origin }) => `${nameOf(fromId)} > ${nameOf(toId)}, ${origin}`).sort();
}

it('reads nothing through a personal connection', async () => {
  await client.createConnection({ name: 'Mine', kind: 'prometheus', url: prometheus.url, owner: 'personal' });
  await client.refreshSystem();
  expect((await refreshed()).map(({ code }) => code)).toEqual(['no_source']);
  expect((await client.getSystemMap()).entities).toEqual([]);
  await client.deleteConnection((await client.listConnections()).items[0]);
});

it("draws the system once the workspace has a connection, and keeps assumed edges out of others' sight", async () => {
  const unplaced = { ...alert, labels: { alertname: 'RevenueLow', severity: 'warning' } };
  const alerts = [alert, unplaced].map((one) => ({ ...one, status: 'firing' }));
  await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: prometheus.url });
  await refreshed();
  await client.ingestAlerts({ format: 'alertmanager', body: JSON.stringify({ alerts }) });
  expect(await edges()).toEqual(expect.arrayContaining(['orders > 10.0.3.7:5432, labels', 'search > ledger, layers']));
  expect((await client.listSystemEdges()).items.map(({ origin }) => origin)).toEqual(['labels']);
});

it('lists its blind spots in order of harm, as the doctor does', async () => {
  const { code, stdout } = await inquest.command(['doctor', '--json']);
  const spots = await refreshed();
  expect(spots.map(({ code, about }) => `${code}: ${about}`)).toEqual([
    'unmonitored_store: 10.0.3.7:5432',
    'unscraped: mailer',
    'unplaced_alerts: RevenueLow',
    'not_understood: spool',
    'which_store: orders',
    'which_store: search',
    'no_calls: orders,search',
  ]);
  const warnings = JSON.parse(stdout).results.filter(({ status }) => status === 'warning');
  expect(warnings.map(({ detail }) => detail)).toEqual(spots.map(({ text, fix }) => `${text.en} ${fix.en}`));
  expect(code).toBe(0);
});

it('gives for an entity what is read of it, and its changes, incidents and runbooks', async () => {
  const base = await client.createKnowledgeBase({ name: 'Runbooks' });
  await client.addDocuments({ id: base.id, name: 'orders.md', content: '# Restarting orders\n\nDrain orders first.' });
  await client.recordChange({
    service: 'orders',
    time: new Date(Date.now() - 86_400_000).toISOString(),
    description: 'v7',
  });
  const orders = await eventually(async () => {
    const entity = await entityNamed('orders');
    return entity.runbooks.length > 0 && entity;
  });
  expect(orders).toMatchObject({
    changes: [{ description: 'v7' }],
    incidents: [{ title: expect.stringContaining('OrdersSlow') }],
    runbooks: [{ documentName: 'orders.md' }],
    reads: expect.arrayContaining([expect.objectContaining({ by: 'catalogue', technology: 'OpenTelemetry HTTP' })]),
  });
  // Two refreshes have seen this restart.
  expect(await entityNamed('search')).toMatchObject({ changes: [{ kind: 'restart' }], incidents: [], runbooks: [] });
});

it('fixes a blind spot, and tries and saves a check, in the console', async () => {
  browser = await openBrowser(inquest);
  const { page } = browser;
  await browser.goto('/system');
  await page.getByRole('group', { name: 'Map' }).getByText('ledger').last().waitFor();
  await browser.check('system');
  await page.getByRole('link', { name: 'See all blind spots' }).click();
  await browser.check('blind-spots');
  const spot = page.getByRole('listitem').filter({ hasText: 'nothing monitors it' });
  await spot.getByRole('button', { name: 'Declare' }).click();
  await page.getByRole('dialog').getByLabel('Real name').first().fill('ledger');
  await page.keyboard.press('Tab');
  await page.getByRole('button', { name: 'Save' }).click();
  await spot.waitFor({ state: 'detached' });

  await page.getByRole('link', { name: /which store search uses/ }).click();
  await page.getByRole('button', { name: 'Confirm archive' }).click();
  await page.getByText('search depends on archive').waitFor();
  await browser.check('system-entity');
  await refreshed();
  expect((await edges()).filter((edge) => /^(orders|search)/.test(edge))).toEqual([
    'orders > ledger, labels',
    'search > archive, declared',
  ]);

  await browser.goto('/admin/checks/new');
  await page.getByLabel('YAML').fill(LICENCES.replace('above:', 'over:'));
  await page.getByRole('button', { name: 'Try' }).click();
  await page.getByText('line 13: causes[0].when[0].over: there is no such field').waitFor();
  await page.getByLabel('YAML').fill(LICENCES);
  await page.getByRole('button', { name: 'Try' }).click();
  await page.getByText(/100% of the seats of orders are taken, against 24% before/).waitFor();
  await browser.check('check');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('link', { name: 'Licence seats' }).waitFor();
});

describe("an admin's check", () => {
  it('is seen once in the hour of its fault, and not in the hour before', async () => {
    const { sightings } = await client.tryCheck({ yaml: LICENCES });
    expect(sightings).toMatchObject([{ code: 'custom.licences.used_up', entity: { name: 'orders' } }]);
    expect(Math.abs(Date.parse(sightings[0].from) / 1000 - ONSET)).toBeLessThan(90);
    const before = await client.tryCheck({ yaml: LICENCES, to: new Date((ONSET - 120) * 1000).toISOString() });
    expect(before).toMatchObject({ sightings: [], signals: [{ levels: [{ entity: 'orders', highest: 0.24 }] }] });
  });

  it('names the cause in its own workspace only, and again from the snapshot', async () => {
    const { id, suspects } = await diagnose();
    expect(suspects[0]).toMatchObject({ name: 'orders', cause: 'custom.licences.used_up' });
    await client.addAllowedRange({ cidr: '127.0.0.1/32' });
    const other = (await addWorkspace(inquest)).client;
    await other.createConnection({ name: 'Metrics', kind: 'prometheus', url: prometheus.url });
    await other.createConnection({ name: 'Gone', kind: 'prometheus', url: `http://127.0.0.1:${await freePort()}` });
    const theirs = await other.waitForDiagnostic((await other.startDiagnostic({ alert })).id);
    expect(JSON.stringify(theirs.suspects)).not.toContain('custom.');
    expect((await refreshed(other))[0]).toMatchObject({ code: 'source_failed', about: ['Gone'] });

    const base64 = Buffer.from(await (await client.exportSnapshot({ id })).arrayBuffer()).toString('base64');
    const upload = await other.startSnapshotDiagnostic({ files: [{ name: 's.zip', contentType: '', base64 }] });
    expect((await other.waitForDiagnostic(upload.id)).suspects[0].reason).toEqual(suspects[0].reason);
  });

  it('adds to a store that is built in, and is a named gap where it fails', async () => {
    const check = (id, query, rest) =>
      JSON.stringify({ id, title: id, signals: { level: { name: id, query } }, ...rest });
    const entity = { kind: 'database', layer: 'store' };
    await client.createCheck({ yaml: check('quota', 'max by ($by) (pg_tenant_quota_ratio{$where})', { entity }) });
    // It parses, and Prometheus refuses to join many series to many.
    const broken = check('broken', 'sum by ($by) (spool_depth{$where} / on () up{$where})');
    expect((await client.tryCheck({ yaml: broken })).gaps).toEqual([
      { en: expect.stringMatching(/duplicate series/), zh: expect.any(String) },
    ]);
    await client.createCheck({ yaml: broken });
    await client.createCheck({ yaml: check('misspelt', 'sum by ($by) (spol_depth{$where})') });
    const { suspects, report } = await diagnose();
    expect(suspects[0].cause).toBe('custom.licences.used_up');
    expect(report.markdown).toMatch(/The check "broken" could not be read whole.*duplicate series/);
    const idle = (await refreshed()).filter(({ code }) => code === 'idle_check');
    expect(idle.flatMap(({ about }) => about)).toEqual(['broken', 'misspelt']);
    const { reads } = await entityNamed('ledger');
    expect(reads.map(({ technology }) => technology)).toEqual(expect.arrayContaining(['Postgres', 'quota']));
  });

  it('answers an alert on its own metric, and takes no more than its share of the budget', async () => {
    const { client: other } = await addWorkspace(inquest);
    const settings = { maxSeries: 100 };
    await other.createConnection({ name: 'Metrics', kind: 'prometheus', url: prometheus.url, settings });
    const backlog = { code: 'spool.backlog', check: 'backlog', fault: 'lag', felt: [], alerts: ['spool_depth'] };
    const words = { title: 'is backed up', sentence: '{depth} files wait in {name}.', advice: 'Drain it.' };
    const spool = {
      id: 'spool',
      title: 'Spool',
      entity: { kind: 'queue', layer: 'queue' },
      signals: { depth: { name: 'waiting files', unit: 'count', query: 'max by ($by) (spool_depth{$where})' } },
      causes: [{ ...backlog, ...words, when: [{ signal: 'depth', above: 100 }] }],
    };
    const files = { name: 'files', by: ['shard'], query: 'sum by ($by) (spool_files{$where})' };
    for (const check of [spool, { id: 'shards', title: 'Shards', signals: { files } }])
      await other.createCheck({ yaml: JSON.stringify(check) });
    const { id } = await other.startDiagnostic({
      alert: {
        labels: { alertname: 'SpoolDeep', job: 'spool' },
        startsAt: new Date((ONSET - 1700) * 1000).toISOString(),
        context: { generatorURL: `${prometheus.url}/graph?g0.expr=${encodeURIComponent('spool_depth > 500')}` },
      },
    });
    const { verdict, suspects, analysis } = await other.waitForDiagnostic(id);
    expect([verdict, suspects[0]]).toMatchObject(['root_cause', { kind: 'queue', cause: 'custom.spool.backlog' }]);
    expect(analysis.gaps.map(({ en }) => en)).toEqual([expect.stringMatching(/^The check "Shards" .* 20 series/)]);
  });
});
