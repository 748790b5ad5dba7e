import { spawnSync } from 'node:child_process';
import { Egress } from '@inquest/egress';
import { startJaeger, startLoki, startRealJaeger, startRealJaeger2, startTempo, subjectAt } from '@inquest/testing';
import { connectors } from '.';

const MINUTE = 60_000;
const now = Date.now();
const idOf = (index) => (index + 1).toString(16).padStart(32, '0');
/** A trace every ten seconds. Only the oldest has failed. */
const spans = Array.from({ length: 60 }, (_, index) => {
  const common = { traceId: idOf(index), start: now - 10 * MINUTE + index * 10_000, error: index === 0 };
  return [
    { ...common, spanId: 'a'.repeat(16), service: 'front', name: 'home', duration: 30 },
    { ...common, spanId: 'b'.repeat(16), parentSpanId: 'a'.repeat(16), service: 'ledger', name: 'book', duration: 20 },
  ];
}).flat();

const servers = [];
afterAll(() => Promise.all(servers.map((server) => server.stop())));

/** Gives a function that runs a connector's tools against a server, with no instance of Inquest. */
async function connect(kind, starting, given = {}) {
  const [connector, server] = await Promise.all([connectors[kind](), starting]);
  servers.push(server);
  const settings = connector.settings.parse(given);
  const credentials = { headers: connector.headers?.(settings) };
  const http = new Egress({ allowedRanges: async () => [] }).http({ url: server.url, credentials, privileged: true });
  return (tool, args = {}, subject = {}) =>
    connector.tools[tool].run(args, {
      settings,
      http,
      uiUrl: server.url,
      subject: subjectAt(now, { service: 'front', ...subject }),
    });
}

describe.each([
  ['a real Jaeger 1.31', startRealJaeger],
  ['a later Jaeger', startJaeger],
  ...(spawnSync('jaeger', ['version']).status === 0 ? [['a real Jaeger 2', startRealJaeger2]] : []),
])('%s', (_name, start) => {
  let run;
  beforeAll(async () => (run = await connect('jaeger', start(spans))), 300_000);

  it('gives whole traces, with their roots', async () => {
    const { telemetry } = await run('survey_traces');
    const trace = telemetry.spans.filter(({ traceId }) => traceId === idOf(30));
    expect(Object.fromEntries(trace.map((span) => [span.service, span.parentSpanId]))).toEqual({
      front: undefined,
      ledger: 'a'.repeat(16),
    });
  });

  it('finds the one failed trace, whether or not the server can filter', async () => {
    const { excerpt } = await run('search_traces', { service: 'front', failedOnly: true });
    expect(excerpt.split('\n').slice(1)).toEqual([expect.stringContaining(idOf(0))]);
  });

  it('takes no match for an answer', async () => {
    expect((await run('search_traces', { service: 'absent' })).status).toBe('empty');
    expect((await run('get_trace', { traceId: 'f'.repeat(32) })).status).toBe('empty');
  });
});

it('surveys Tempo for an alert that is newer than what it searches', async () => {
  const run = await connect('tempo', startTempo(spans));
  const times = { noticedAt: new Date().toISOString(), to: new Date(Date.now() + 5000).toISOString() };
  expect(await run('survey_traces', {}, times)).toMatchObject({ status: 'ok', telemetry: { gaps: [] } });
});

it('keeps the rest of a sample when Tempo refuses a trace as too large', async () => {
  const run = await connect('tempo', startTempo([...spans, ...Array(1001).fill(spans[60])]));
  const { telemetry } = await run('survey_traces');
  expect(telemetry.spans.length).toBeGreaterThan(50);
  expect(telemetry.gaps[0].en).toContain('exceeds max size');
});

it('still counts errors in Loki when more services have them than it returns series', async () => {
  const entries = Array.from({ length: 600 }, (_, index) => ({
    time: now - MINUTE,
    labels: { app: `app-${index}` },
    line: 'error: no route',
  }));
  const run = await connect('loki', startLoki('shop', entries), { tenant: 'shop' });
  expect((await run('survey_logs')).excerpt).toMatch(/^Errors: 0 before .*, 600 since/);
});

it("finds OTLP's errors in Loki by their severity, once each, in the namespace that the alert is about", async () => {
  const entry = (namespace, severity, line) => ({
    time: now - MINUTE,
    labels: { service_name: 'cart', k8s_namespace_name: namespace },
    metadata: { severity_text: severity },
    line,
  });
  const entries = [
    entry('shop', 'ERROR', 'no stock'),
    entry('shop', 'ERROR', 'an error occurred'),
    entry('shop', 'INFO', 'served'),
    entry('staging', 'ERROR', 'elsewhere'),
  ];
  const run = await connect('loki', startLoki('shop', entries), { tenant: 'shop' });
  const alert = { labels: { namespace: 'monitoring', exported_namespace: 'shop' }, annotations: {} };
  const { excerpt, telemetry } = await run('survey_logs', {}, { alert });
  expect(excerpt).toContain('(cart 0 → 2)');
  expect(telemetry.logs.map(({ message }) => message).sort()).toEqual(['an error occurred', 'no stock']);
});

it('judges the lines in Loki by the level that they state', async () => {
  const lines = {
    json: '{"level":"info","msg":"import finished","errors":0}',
    bare: 'import finished errors=0',
    klog: 'E0102 10:11:12.345678       1 controller.go:114] sync failed: pool exhausted',
    dotnet: 'fail: Shop.Orders[0] no stock',
  };
  const entries = Object.entries(lines).map(([app, line]) => ({ time: now - MINUTE, labels: { app }, line }));
  entries.push({ time: now - MINUTE, labels: { app: 'labelled' }, metadata: { level: 'info' }, line: 'an error' });
  const run = await connect('loki', startLoki('shop', entries), { tenant: 'shop' });
  const { telemetry, excerpt } = await run('survey_logs');
  expect(telemetry.logs.map(({ service }) => service).sort()).toEqual(['dotnet', 'klog']);
  expect(telemetry.metrics.map(({ labels }) => labels.service).sort()).toEqual(['dotnet', 'klog']);
  expect(excerpt).not.toMatch(/json|labelled|import finished/);
});
