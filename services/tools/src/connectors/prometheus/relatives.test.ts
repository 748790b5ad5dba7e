import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { analyze } from '@inquest/analysis';
import { Egress } from '@inquest/egress';
import {
  answers,
  eventually,
  freePort,
  noisy,
  Recording,
  requirePrograms,
  serveLocally,
  startServer,
} from '@inquest/testing';
import { prometheus } from '.';

const PREFIX = '/select/0/prometheus';
const ZERO = Math.floor(Date.now() / 1000) - 300;
const iso = (second) => new Date((ZERO + second) * 1000).toISOString();
const SLOW =
  'sum by (service) (rate(rpc_server_seconds_sum[2m])) / sum by (service) (rate(rpc_server_seconds_count[2m])) > 0.2';

let folder, victoria, origin, front;
/** What the stand-in for Mimir and Thanos does to the replies that it passes on. */
let tamper;

beforeAll(async () => {
  const [{ victoriaMetrics }, port] = await Promise.all([requirePrograms('victoriaMetrics'), freePort()]);
  folder = mkdtempSync(join(tmpdir(), 'inquest-victoria-'));
  origin = `http://127.0.0.1:${port}`;
  victoria = await startServer({
    title: 'VictoriaMetrics',
    command: victoriaMetrics,
    args: [`-httpListenAddr=127.0.0.1:${port}`, `-storageDataPath=${folder}/data`, `-http.pathPrefix=${PREFIX}`],
    logFile: join(folder, 'log'),
    isReady: () => answers(`${origin}${PREFIX}/health`),
  });
  const recording = new Recording(ZERO, { from: -3600, to: 60, interval: 15 });
  const mean = (second) => (second > -200 ? 0.5 : 0.02);
  for (const service of ['web', 'stock', 'mail']) {
    const labels = { job: service, service, instance: `${service}:80` };
    recording.gauge('up', labels, 1);
    recording.gauge(`${service}_build_info`, { ...labels, version: '1.2' }, 1);
    recording.gauge('queue_length', labels, 4);
    recording.gauge('pool_size', labels, 8);
    recording.counter('process_cpu_seconds_total', labels, noisy(0.2, service));
    recording.histogram(
      'rpc_server_seconds',
      { ...labels, code: '200' },
      20,
      noisy(service === 'mail' ? 0.02 : mean, service),
    );
  }
  const database = { job: 'orders-db', instance: 'orders-db:9187' };
  recording.gauge('pg_up', database, 1);
  recording.gauge('pg_settings_max_connections', database, (second) => (second > -900 ? 200 : 100));
  recording.histogram('rpc_client_seconds', { service: 'web', peer_service: 'stock' }, 20, noisy(mean, 'call'));
  await fetch(`${origin}${PREFIX}/api/v1/import/prometheus`, { method: 'POST', body: recording.openMetrics });
  await eventually(async () => {
    await fetch(`${origin}${PREFIX}/internal/force_flush`);
    const reply = await fetch(`${origin}${PREFIX}/api/v1/query?query=rpc_client_seconds_count&time=${ZERO}&nocache=1`);
    return (await reply.json()).data.result.length > 0;
  });

  front = createServer(async (request, response) => {
    if (!request.url.startsWith('/prometheus/api/')) return response.writeHead(404).end('404 page not found');
    if (request.headers['x-scope-orgid'] !== 'team-a') return response.writeHead(401).end('no org id');
    const form = await text(request);
    const asked = form ? `${request.url}?${form}` : request.url;
    const reply = await fetch(origin + asked.replace('/prometheus', PREFIX));
    const [status, body] = tamper?.(decodeURIComponent(asked), await reply.clone().text()) ?? [
      reply.status,
      await reply.text(),
    ];
    response.writeHead(status).end(body);
  }).listen(0, '127.0.0.1');
  await once(front, 'listening');
}, 180_000);
afterEach(() => (tamper = undefined));
afterAll(async () => {
  front?.close().closeAllConnections();
  await victoria?.stop();
  rmSync(folder, { recursive: true, force: true });
});

const alert = {
  labels: { alertname: 'Slow', service: 'web' },
  annotations: {},
  context: { generatorURL: `/graph?g0.expr=${encodeURIComponent(SLOW)}` },
};

function contextOf(url, given = {}) {
  const settings = prometheus.settings.parse(given);
  const credentials = { headers: prometheus.headers(settings) };
  const http = new Egress({ allowedRanges: async () => [] }).http({ url, credentials, privileged: true });
  const period = { noticedAt: iso(0), from: iso(-3600), to: iso(60) };
  return {
    http,
    uiUrl: url,
    settings,
    subject: { alert, query: null, service: 'web', ...period, onset: null, suspects: [] },
  };
}
const tenantOf = (settings = { tenant: 'team-a' }, path = '/prometheus') =>
  contextOf(`http://127.0.0.1:${front.address().port}${path}`, settings);

async function diagnose(context) {
  const results = await Promise.all(['explain_alert', 'survey'].map((name) => prometheus.tools[name].run({}, context)));
  const telemetry = results.map((result) => result.telemetry);
  const question = { alert, relatedAlerts: [], service: 'web', query: null, noticedAt: ZERO * 1000, until: null };
  return { ...analyze({ ...question, telemetry }), names: [...new Set(telemetry[1].metrics.map(({ name }) => name))] };
}

it('explains and diagnoses an alert from a real VictoriaMetrics under a path prefix', async () => {
  const { suspects, findings, gaps, names } = await diagnose(contextOf(origin + PREFIX));
  expect(gaps).toEqual([]);
  expect(names).toEqual(
    expect.arrayContaining([
      'rpc_server_seconds:p95',
      'rpc_server_seconds:error_ratio',
      'process_cpu_seconds_total',
      'queue_length',
      'pool_size',
    ]),
  );
  expect(suspects[0]).toMatchObject({ name: 'stock', path: ['stock', 'web'] });
  expect(findings[0].text.en).toMatch(/has been above 200 ms since .*, for service=web\./);
});

it('sends the tenant with every request', async () => {
  expect(await diagnose(tenantOf())).toMatchObject({
    suspects: expect.arrayContaining([expect.objectContaining({ name: 'stock' })]),
    gaps: [],
  });
});

it('does not take a native histogram for no data', async () => {
  const result = [{ metric: { 'service.name': 'web' }, histogram: [ZERO, { count: '12', sum: '3', buckets: [] }] }];
  tamper = (url) =>
    url.includes('native')
      ? [200, JSON.stringify({ status: 'success', data: { resultType: 'vector', result } })]
      : undefined;
  const { excerpt } = await prometheus.tools.query.run({ query: 'rate(native_seconds[5m])' }, tenantOf());
  expect(excerpt).toMatch(/only the counts were kept.*\nnative_seconds_count:rate\{service="web"\} 12$/);
});

it('links a list of values to a query that gives the same', async () => {
  const { query, link } = await prometheus.tools.list_label_values.run({ label: 'service' }, tenantOf());
  expect(link).toContain(encodeURIComponent(query));
  expect((await prometheus.tools.query.run({ query }, tenantOf())).telemetry.metrics).toHaveLength(3);
});

it('says so when a reply is partial', async () => {
  tamper = (url, body) =>
    url.includes('query_range')
      ? [200, JSON.stringify({ ...JSON.parse(body), warnings: ['store eu-2 is down'] })]
      : undefined;
  expect((await diagnose(tenantOf())).gaps.map(({ en }) => en)).toEqual([
    'The metrics may be incomplete: store eu-2 is down',
  ]);
});

it('does not take a partial reply with no series for no match', async () => {
  const ask = () => prometheus.tools.query.run({ query: 'absent_metric' }, tenantOf());
  expect((await ask()).status).toBe('empty');
  tamper = (_url, body) => [200, JSON.stringify({ ...JSON.parse(body), warnings: ['store eu-2 is down'] })];
  expect(await ask()).toMatchObject({ status: 'failed', error: expect.stringContaining('eu-2 is down') });
});

it('loses only the metric whose query fails, and names it', async () => {
  tamper = (url) =>
    /query_range.*process_cpu/.test(url) ? [422, '{"status":"error","error":"too many samples"}'] : undefined;
  const { gaps, suspects } = await diagnose(tenantOf());
  expect(gaps.map(({ en }) => en)).toEqual([
    expect.stringMatching(/^process_cpu_seconds_total was not read: .*too many samples/),
  ]);
  expect(suspects[0].name).toBe('stock');
});

it('reads on when the server refuses to count its series', async () => {
  tamper = (url) => (/count_values/.test(url) ? [422, '{"status":"error","error":"too many series"}'] : undefined);
  const { gaps, suspects } = await diagnose(tenantOf());
  expect(gaps[0].en).toMatch(/too many series/);
  expect(suspects[0].name).toBe('stock');
});

describe('a server that refuses what Google refuses', () => {
  const PATH = '/v1/projects/shop/location/global/prometheus';
  let google, refused;
  beforeAll(async () => {
    google = await serveLocally(async (request, response) => {
      const { pathname, search } = new URL(request.url, origin);
      const parameters = new URLSearchParams(search || (await text(request)));
      const fault =
        [...parameters.keys()].find((name) => !['query', 'time', 'start', 'end', 'step', 'match[]'].includes(name)) ??
        /__name__=~/.exec(parameters.get('query'))?.[0];
      const path = pathname.slice(pathname.indexOf('/api/'));
      if (/rules|targets|status/.test(path)) return response.writeHead(404).end();
      if (fault) return refused.push(fault) && response.writeHead(400).end(`Unknown name "${fault}"`);
      const reply = await fetch(`${origin}${PREFIX}${path}?nocache=1`, { method: 'POST', body: parameters });
      response.writeHead(reply.status).end(await reply.text());
    });
  });
  beforeEach(() => (refused = []));
  afterAll(() => google.stop());

  it('is sent none of it, and gives the same diagnosis', async () => {
    const context = contextOf(google.url + PATH);
    expect(await prometheus.test(context)).toMatch(/15 metrics/);
    const { suspects, gaps, names } = await diagnose(context);
    const usual = await diagnose(contextOf(origin + PREFIX));
    expect(names).toContain('pg_settings_max_connections');
    expect({ suspects, gaps, names, refused }).toEqual({
      suspects: usual.suspects,
      gaps: [],
      names: usual.names,
      refused: [],
    });
  });

  it('is known behind a proxy by its first refusal', async () => {
    const { suspects, gaps } = await diagnose(contextOf(google.url));
    expect([suspects[0].name, gaps]).toEqual(['stock', []]);
    expect(refused).not.toContain('__name__=~');
  });
});

it('says that VictoriaMetrics lists no rules by itself', async () => {
  const context = contextOf(origin + PREFIX);
  expect(await prometheus.test(context)).toContain('-vmalert.proxyURL');
  context.subject.alert = { ...alert, context: {} };
  expect((await prometheus.tools.explain_alert.run({}, context)).note).toContain('-vmalert.proxyURL');
});

describe('the connection test', () => {
  it('says what it found', async () => {
    expect(await prometheus.test(tenantOf())).toMatch(/answers, with 15 metrics in the last hour and 0 rules/);
  });

  it('names a missing tenant, a missing prefix and a label that nothing has', async () => {
    await expect(prometheus.test(tenantOf({}))).rejects.toThrow('This server wants a tenant');
    await expect(prometheus.test(tenantOf(undefined, ''))).rejects.toThrow('Mimir serves under /prometheus');
    await expect(prometheus.test(tenantOf({ tenant: 'team-a', serviceLabel: 'svc' }))).rejects.toThrow(
      'has the label "svc"',
    );
  });

  it('tells another kind of server from a Prometheus', async () => {
    tamper = () => [200, '{"hello":"world"}'];
    await expect(prometheus.test(tenantOf())).rejects.toThrow('not a reply of the Prometheus API');
  });
});
