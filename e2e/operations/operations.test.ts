import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parse } from 'yaml';
import { createClient } from '@inquest/client';
import { idAt } from '@inquest/db';
import { SecretBox } from '@inquest/runtime';
import {
  addWorkspace,
  cookieClient,
  eventually,
  freePort,
  openBrowser,
  requirePrograms,
  ROOT,
  run,
  ScriptedDiagnostic,
  serveLocally,
  startInquest,
  startScriptedModel,
  startSlowBilling,
} from '@inquest/testing';
import { startCollector } from './collector';

// One instance's life, in order: provisioned and watched as two processes that each have a gateway, then restarted 100 days later with a new key.
const TOKEN = 'token-from-the-environment';
const [TRACE, CALLER] = ['4bf92f3577b34da6a3ce929d0e0e4736', '00f067aa0ba902b7'];
const MONITORING = join(ROOT, 'infra/monitoring');
let inquest, client, prometheus, alert, collector, hook, model, ports, secondPort, ofIncident;

const holds = (check) => eventually(async () => (await check()) ?? true);
const scrape = async (port) => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
const names = async (list) => (await client[list]()).items.map(({ name }) => name).sort();
const count = async (table) => (await inquest.sql(`SELECT count(*)::int AS n FROM ${table}`))[0].n;
const logLines = () =>
  inquest.output
    .split('\n')
    .filter((line) => line.startsWith('{') && line.endsWith('}'))
    .map((line) => JSON.parse(line));
const push = (alerts, headers = {}) =>
  client.ingestAlerts({
    format: 'alertmanager',
    body: JSON.stringify({ version: '4', status: 'firing', alerts }),
    headers,
  });

beforeAll(async () => {
  ({ prometheus, alert } = await startSlowBilling());
  [collector, model] = [await startCollector(), await startScriptedModel()];
  hook = await serveLocally((_request, response) => response.end());
  ports = [await freePort(), await freePort()];
  secondPort = String(await freePort());
  const env = {
    INQUEST_PROVISIONING: join(__dirname, 'provisioning.yaml'),
    PROMETHEUS_URL: prometheus.url,
    MODEL_URL: model.baseUrl,
    HOOK_URL: hook.url,
    MISTAKEN_KIND: 'graphite',
    INSTRUCTIONS: 'Be brief.',
    TOKEN,
  };
  inquest = await startInquest({ processes: [], env });
  client = inquest.client;
  const watched = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_BSP_SCHEDULE_DELAY: '100',
    INQUEST_LOG_LEVEL: 'debug',
  };
  const processes = [
    ['gateway', 'ingestion'],
    ['gateway', 'diagnosis', 'tools', 'knowledge', 'reporting', 'feedback'],
  ];
  await Promise.all(
    processes.map((services, index) =>
      inquest.spawn(services, {
        ...watched,
        INQUEST_METRICS_PORT: String(ports[index]),
        ...(index && { INQUEST_PORT: secondPort }),
      }),
    ),
  );
}, 120_000);
afterAll(() => Promise.all([inquest, prometheus, collector, hook, model].map((server) => server.stop())));

it('provisions all that it can, once though two gateways start together, and says where the rest is', async () => {
  const { rules, hourlyCap } = await eventually(async () => {
    const read = await client.getIncidentRules();
    return read.rules.length > 0 && read;
  });
  const [[metrics], [main]] = [(await client.listConnections()).items, (await client.listModels()).items];
  expect(hourlyCap).toBe(7);
  expect(metrics).toMatchObject({ name: 'Metrics', owner: 'workspace', credentialKinds: ['bearerToken'] });
  expect(await client.getAgent({ id: rules[0].agentId })).toMatchObject({
    name: 'Careful',
    isDefault: true,
    modelId: main.id,
    connectionIds: [metrics.id],
  });
  for (const port of ports)
    await eventually(async () => (await scrape(port)).includes('inquest_provisioning_pending 1\n'));
  for (const table of ['alert_sources', 'connections', 'channels', 'models']) expect(await count(table)).toBe(1);
  expect((await client.listDeclarations()).items).toMatchObject([
    { kind: 'edge', entity: { name: 'orders' }, other: { name: 'orders-db', namespace: 'data' } },
  ]);
  expect(inquest.output).toMatch(/provisioning\.yaml:1[12]: connections\[1\]/);
  expect(inquest.output).not.toContain(TOKEN);
});

it('keeps one trace from the pushed alert, through queues and processes, to the report', async () => {
  await push([{ ...alert, status: 'firing' }], { traceparent: `00-${TRACE}-${CALLER}-01` });
  ofIncident = await eventually(async () => (await client.listIncidents()).items[0]?.diagnosticId);
  expect((await client.waitForDiagnostic(ofIncident)).status).toBe('succeeded');

  const ancestry = (name) => {
    const spans = collector.spans.filter(({ trace }) => trace === TRACE);
    const line = [spans.find((span) => span.name === name)];
    while (line[0].parent !== CALLER) line.unshift(spans.find(({ id }) => id === line[0].parent));
    return line.map(({ service, name }) => `${service} ${name}`);
  };
  const line = await eventually(() => ancestry('callTool'));
  expect(line.slice(0, 3)).toEqual([
    'inquest-gateway POST /v1/ingest/:format',
    'inquest-ingestion ingestAlerts',
    'inquest-ingestion admitIncidents',
  ]);
  expect(line.slice(-2)).toEqual(['inquest-diagnosis advanceRun', 'inquest-tools callTool']);
  await holds(() => {
    expect(logLines()).toContainEqual(
      expect.objectContaining({ traceId: TRACE, job: 'advanceRun', jobId: expect.any(String) }),
    );
    expect(logLines()).toContainEqual(
      expect.objectContaining({ traceId: TRACE, operation: 'callTool', requestId: expect.any(String) }),
    );
  });
});

it('serves metrics that promtool accepts, off the public port, with all that the alert rules and runbooks name', async () => {
  const { promtool } = await requirePrograms('promtool');
  await fetch(`${inquest.url}/v1/agents/anything`);
  const texts = await Promise.all(ports.map(scrape));
  for (const input of texts) execFileSync(promtool, ['check', 'metrics'], { input });
  expect(texts[0]).toContain(
    'inquest_http_requests_total{service="gateway",route="GET /v1/agents/:id",status="401"} 1',
  );
  expect(texts[1]).toContain('inquest_recent_diagnoses{status="succeeded"} 1');
  expect(texts[1]).toMatch(/^inquest_recent_tool_calls\{status="ok"\} [1-9]/m);
  expect(await (await fetch(`${inquest.url}/metrics`)).text()).not.toContain('inquest_replicas');

  expect(inquest.output).not.toContain('Cannot read a gauge');

  await run(promtool, ['test', 'rules', 'alerts.test.yaml'], { cwd: MONITORING });
  for (const { alert: name, expr, annotations } of parse(readFileSync(join(MONITORING, 'alerts.yaml'), 'utf8'))
    .groups[0].rules) {
    const runbook = readFileSync(join(MONITORING, annotations.runbook), 'utf8');
    expect(runbook).toContain(`## ${name}\n`);
    for (const metric of (expr + runbook).match(/\b(inquest|process)_\w+/g))
      expect(texts.join('')).toMatch(new RegExp(`^${metric}[ {]`, 'm'));
  }
});

it('asks before it shortens a retention period in the console', async () => {
  const browser = await openBrowser(inquest);
  try {
    const { page } = browser;
    await browser.goto('/admin/retention');
    expect(await page.getByLabel('Raw data').inputValue()).toBe('30');
    await page.getByLabel('Raw data').fill('20');
    await browser.check('retention');
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await page.getByText('Raw data older than 20 days').waitFor();
    await page.getByRole('button', { name: 'Save and delete' }).click();
    await holds(async () =>
      expect((await client.getWorkspace()).settings.retention).toMatchObject({ rawData: 20, diagnostics: null }),
    );
  } finally {
    await browser.close();
  }
});

describe('100 days later, with a new key and a small heap', () => {
  const NEW_KEY = 'n'.repeat(32);
  // More than one batch looks at, so those that must go are found only by going on past a batch with none.
  const KEPT_JOBS = 10_500;
  let plain, confirmed, other, ofOther, evidence, usage, child, laterSettings, workspaceId, userId;

  beforeAll(async () => {
    const finished = async (started, by = client) => (await by.waitForDiagnostic((await started).id)).id;
    [plain, confirmed] = await Promise.all([1, 2].map(() => finished(client.startDiagnostic({ alert }))));
    await client.reviewCase({ id: confirmed, confirmed: true });
    evidence = await inquest.sql('SELECT * FROM evidence WHERE diagnostic_id = $1 ORDER BY id', [confirmed]);
    const deleted = await finished(client.startSampleDiagnostic());
    await client.deleteDiagnostic({ id: deleted });
    await eventually(async () => !(await count(`runs WHERE diagnostic_id = '${deleted}'`)));
    await inquest.sql(`UPDATE diagnostics SET deleted_at = now() - interval '2 days' WHERE id = $1`, [deleted]);
    other = await addWorkspace(inquest);
    ofOther = await finished(other.client.startSampleDiagnostic(), other.client);
    for (const each of [client, other.client]) await each.recordChange({ service: 'web' });
    const over = {
      labels: { alertname: 'Over', cluster: 'far', severity: 'info' },
      annotations: {},
      startsAt: alert.startsAt,
    };
    await push([{ ...over, status: 'firing' }]);
    await push([{ ...over, status: 'resolved', endsAt: new Date().toISOString() }]);
    await client.createAgent({ name: 'Retired' });
    await client.createAlertSender({
      name: 'By hand',
      format: 'grafana',
      signingSecret: 'a-signing-secret-of-some-length',
    });
    const days = {
      diagnostics: 90,
      alerts: 90,
      changes: 90,
      deliveries: 90,
      modelUsage: 1,
      auditLog: 90,
      failedJobs: 90,
      rawData: 30,
    };
    await client.updateWorkspace({ settings: { retention: days } });
    ({
      workspace: { id: workspaceId },
      user: { id: userId },
    } = await client.getMe());
    await eventually(async () => !(await count(`deliveries WHERE status = 'pending'`)));
    await inquest.kill();

    await inquest.sql('DELETE FROM leases; DELETE FROM replicas');
    usage = await count('model_usage');
    const past = Date.now() - 40 * 86_400_000;
    await inquest.sql(
      `INSERT INTO model_usage SELECT (jsonb_populate_record(u, jsonb_build_object('id', $1::text, 'created_at', $2::text))).* FROM model_usage u LIMIT 1`,
      [idAt(past), new Date(past).toISOString()],
    );
    await inquest.sql(
      `INSERT INTO deliveries SELECT (jsonb_populate_record(d, jsonb_build_object('id', $1::text, 'subject', 'x', 'incident_id', 'gone'))).* FROM deliveries d LIMIT 1`,
      [idAt(past)],
    );
    await inquest.sql(
      `INSERT INTO outbox (id, name, workspace_id, payload, max_attempts, due_at, failed_at)
       SELECT $1 || 100000 + n, CASE WHEN n <= ${KEPT_JOBS} THEN 'purgeReports' ELSE 'syncCase' END, $2, '{}', 1, now(), now()
       FROM generate_series(1, ${KEPT_JOBS} + 2500) n`,
      [idAt(past), workspaceId],
    );
    Object.assign(inquest.env, {
      INQUEST_SECRET_KEY: NEW_KEY,
      INQUEST_SECOND_SECRET_KEY: inquest.env.INQUEST_SECRET_KEY,
      NODE_OPTIONS: `--max-old-space-size=256 --require "${join(__dirname, 'later.cjs')}"`,
      DAYS_LATER: '100',
    });
    laterSettings = {
      INSTRUCTIONS: 'Be thorough.',
      MISTAKEN_KIND: 'prometheus',
      INQUEST_METRICS_PORT: String(ports[0]),
    };
    child = await inquest.spawn(['all'], laterSettings);
  }, 180_000);

  it('provisions again by name: it changes, adds and deletes, and doubles nothing', async () => {
    await eventually(() => inquest.output.includes('Provisioning is applied'));
    const lists = ['listAlertSources', 'listAlertSenders', 'listConnections', 'listChannels', 'listModels'];
    expect(await Promise.all(lists.map(names))).toEqual([
      ['Prometheus'],
      ['By hand', 'Grafana'],
      ['Metrics', 'Mistaken'],
      ['Hook'],
      ['Main'],
    ]);
    const agents = (await client.listAgents()).items.filter(({ name }) => name !== 'Inquest');
    expect(agents).toMatchObject([{ name: 'Careful', instructions: 'Be thorough.' }]);
  });

  it('deletes what is past its period, and keeps what is open, confirmed, or of a workspace that set none', async () => {
    const values = async (sql) => (await inquest.sql(sql)).map((row) => Object.values(row)[0]).sort();
    await holds(async () => {
      expect(await values('SELECT id FROM v_diagnostics')).toEqual([ofIncident, confirmed, ofOther].sort());
      for (const table of ['evidence', 'reports', 'cases'])
        expect(await count(`${table} WHERE diagnostic_id = '${plain}'`)).toBe(0);
      expect(await values('SELECT id FROM diagnostics WHERE deleted_at IS NOT NULL')).toEqual([plain]);
      expect(await values('SELECT DISTINCT diagnostic_id FROM tool_results')).toEqual([confirmed]);
      expect(await values('SELECT name FROM alerts')).toEqual(['WebSlow']);
      expect(await values('SELECT diagnostic_id FROM incidents')).toEqual([ofIncident]);
      expect(await values('SELECT workspace_id FROM changes')).toEqual([other.workspaceId]);
      expect(await values(`SELECT incident_id = 'gone' FROM deliveries`)).toEqual([false]);
      expect(await values('SELECT name || count(*) FROM outbox WHERE failed_at IS NOT NULL GROUP BY name')).toEqual([
        `purgeReports${KEPT_JOBS}`,
      ]);
      expect(await count(`audit_log WHERE operation = 'updateWorkspace'`)).toBe(0);
      expect(await count('model_usage')).toBe(usage);
    });
    expect(await inquest.sql('SELECT * FROM evidence WHERE diagnostic_id = $1 ORDER BY id', [confirmed])).toEqual(
      evidence,
    );
    expect(await count(`tool_audits WHERE diagnostic_id = '${confirmed}'`)).toBeGreaterThan(0);
    expect((await client.getCase({ id: confirmed })).case).not.toBeNull();
    expect((await client.exportSnapshot({ id: confirmed })).size).toBeGreaterThan(0);
    await expect(client.exportSnapshot({ id: ofIncident })).rejects.toThrow('retention period');
    expect((await other.client.exportSnapshot({ id: ofOther })).size).toBeGreaterThan(0);
    expect(inquest.output).not.toContain('Periodic work failed');
  });

  it('deletes uploaded snapshots and the data of confirmed diagnoses once they have a period of their own', async () => {
    for (const each of [client, other.client])
      await each.updateWorkspace({ settings: { retention: { referenceData: 60 } } });
    await inquest.kill();
    await inquest.sql('DELETE FROM leases; DELETE FROM replicas');
    child = await inquest.spawn(['all'], laterSettings);
    await holds(async () => expect([await count('tool_results'), await count('snapshots')]).toEqual([0, 0]));
    await expect(other.client.exportSnapshot({ id: ofOther })).rejects.toThrow('retention period');
  });

  it('shares sessions and calls with a gateway that is a step behind in the rotation', async () => {
    const behind = await inquest.spawn(['gateway'], {
      INQUEST_SECRET_KEY: inquest.env.INQUEST_SECOND_SECRET_KEY,
      INQUEST_SECOND_SECRET_KEY: NEW_KEY,
      INQUEST_PORT: secondPort,
      INQUEST_PROVISIONING: '',
    });
    const browser = cookieClient(`http://127.0.0.1:${secondPort}`);
    await browser.signIn({ email: other.email, password: other.password });
    const elsewhere = createClient({ url: inquest.url, headers: { cookie: browser.cookie() } });
    expect((await elsewhere.getMe()).user.id).toBe(other.userId);
    expect((await browser.listDiagnostics()).items).toHaveLength(1);
    behind.kill('SIGKILL');
  });

  it('rotates the key while it runs, after which nothing needs the old one', async () => {
    expect(await inquest.command(['rotate-key'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/new key: [1-9]/),
    });
    const columns = await inquest.sql(
      `SELECT table_name, column_name FROM information_schema.columns WHERE column_name LIKE 'sealed%'`,
    );
    const sealed = await inquest.sql(
      columns
        .map(
          ({ table_name: table, column_name: column }) =>
            `SELECT ${column} AS value FROM ${table} WHERE ${column} IS NOT NULL AND id > ''`,
        )
        .join(' UNION ALL '),
    );
    expect(sealed.map(({ value }) => new SecretBox(NEW_KEY).open(value))).toContain('a-signing-secret-of-some-length');
  });

  it('refuses oversized, deeply nested and highly compressed bodies, and stays up', async () => {
    const headers = { authorization: `Bearer ${inquest.adminKey}` };
    const post = async (path, body, more) =>
      (await fetch(inquest.url + path, { method: 'POST', body, headers: { ...headers, ...more } })).status;
    const ingest = '/v1/ingest/alertmanager';
    const declared = request(inquest.url + ingest, {
      method: 'POST',
      headers: { ...headers, 'content-length': 2 ** 31 },
    }).on('error', () => undefined);
    declared.flushHeaders();
    expect((await once(declared, 'response'))[0].statusCode).toBe(413);
    declared.destroy();
    const packed = gzipSync(Buffer.alloc(2 ** 20));
    expect(await post(ingest, Buffer.concat(Array(900).fill(packed)), { 'content-encoding': 'gzip' })).toBe(415);
    expect(await post('/v1/diagnostics', '['.repeat(1e6))).toBe(400);
    expect(await post(ingest, '['.repeat(1e7) + ']'.repeat(1e7))).toBe(400);
    expect(await post(ingest, `[${'{},'.repeat(7e6)}{}]`)).toBe(413);
    expect((await fetch(`${inquest.url}/readyz`)).status).toBe(200);
  });

  it('drops a stream whose reader has stopped reading, without having queued the rest for it', async () => {
    const { id } = await ScriptedDiagnostic.create(inquest, { workspaceId, userId });
    const [events, bytesEach] = [2000, 20_000];
    await inquest.sql(
      `WITH d AS (UPDATE diagnostics SET last_sequence = $2 WHERE id = $1 RETURNING *)
       INSERT INTO events SELECT workspace_id, id, n, json_build_object('type', 'task.status', 'channel', 'task', 'padding', repeat('x', $3))
       FROM d, generate_series(1, $2) n`,
      [id, events, bytesEach],
    );
    const finished = async () =>
      (await scrape(ports[0])).includes('route="GET /v1/diagnostics/:id/stream",status="200"');
    const socket = connect(new URL(inquest.url).port, '127.0.0.1').on('error', () => undefined);
    socket.write(
      `GET /v1/diagnostics/${id}/stream HTTP/1.1\r\nHost: inquest\r\nAuthorization: Bearer ${inquest.adminKey}\r\n\r\n`,
    );
    await once(socket, 'readable');
    expect(await finished()).toBe(false);
    await eventually(() => child.kill('SIGUSR2') && finished());
    await new Promise((resolve) => socket.resume().on('close', resolve));
    expect(socket.bytesRead).toBeLessThan((events * bytesEach) / 2);
  });
});
