import {
  eventually,
  startInquest,
  startJaeger,
  startLoki,
  startOpenSearch,
  startTempo,
  subjectAt,
  toolStep,
} from '@inquest/testing';

const MINUTE = 60_000;
const now = Date.now();
const onset = now - 6 * MINUTE;
const subject = subjectAt(now);
const ODD_NAME = 'a"} or (b\\';
const every = (step, from, to) =>
  Array.from({ length: Math.floor((to - from) / step) }, (_, index) => from + index * step);

/** The mailer has always logged errors, and more of them. Those of the ledger begin at the onset. */
const records = [
  ...every(3000, now - 70 * MINUTE, now).map((time) => ({
    time,
    service: 'mailer',
    level: 'ERROR',
    message: 'bounced: mailbox full',
  })),
  ...every(400, onset, now - MINUTE).map((time) => ({
    time,
    service: 'ledger',
    level: 'ERROR',
    message: 'pool exhausted password=planted-1',
  })),
  ...every(MINUTE, now - 70 * MINUTE, now).map((time) => ({
    time,
    service: 'front',
    level: 'INFO',
    message: 'served',
  })),
  { time: onset, service: ODD_NAME, level: 'WARN', message: 'oddly named' },
];
const spans = every(4000, now - 65 * MINUTE, now).flatMap((start, index) => {
  const traceId = (index + 1).toString(16).padStart(32, '0');
  const duration = (start >= onset ? 900 : 20) + (index % 7);
  return [
    { traceId, spanId: 'a'.repeat(16), service: 'front', name: 'GET /', start, duration: duration + 10 },
    {
      traceId,
      spanId: 'b'.repeat(16),
      parentSpanId: 'a'.repeat(16),
      service: 'ledger',
      name: 'book',
      start: start + 5,
      duration,
    },
  ];
});

let inquest;
const servers = {};
const ids = {};
const SETTINGS = { loki: { tenant: 'shop' }, opensearch: { index: 'logs-*' } };

beforeAll(async () => {
  const entries = records.map(({ time, service, ...line }) => ({
    time,
    labels: { app: service },
    line: JSON.stringify(line),
  }));
  [inquest, servers.opensearch, servers.loki, servers.jaeger, servers.tempo] = await Promise.all([
    startInquest(),
    startOpenSearch(),
    startLoki('shop', entries),
    startJaeger(spans),
    startTempo(spans),
  ]);
  const documents = records.map(({ time, service, level, message }) => ({
    '@timestamp': new Date(time),
    service: { name: service },
    log: { level },
    message,
  }));
  const body = documents.map((document) => `{"index":{}}\n${JSON.stringify(document)}\n`).join('');
  await fetch(`${servers.opensearch.url}/logs-shop/_bulk?refresh=true`, {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/x-ndjson' },
  });
  for (const [kind, { url }] of Object.entries(servers))
    ids[kind] = (
      await inquest.client.createConnection({
        name: kind,
        kind,
        url,
        settings: SETTINGS[kind],
        serves: { source: kind },
      })
    ).id;
}, 600_000);
afterAll(() => Promise.all([inquest, ...Object.values(servers)].map((each) => each.stop())));

const call = (kind, tool, args = {}, about = subject) =>
  inquest.call('callTool', toolStep(ids[kind], tool, args, about));
const test = async (kind, fields) =>
  (await inquest.client.testConnectionDraft({ kind, url: servers[kind].url, ...fields })).message;

it.each(['opensearch', 'loki', 'jaeger', 'tempo'])(
  'finds the broken service from %s alone, with no model',
  async (kind) => {
    expect(await inquest.client.testConnection({ id: ids[kind] })).toMatchObject({ ok: true });
    const labels = { alertname: 'Degraded', service: 'front', source: kind };
    const { id } = await inquest.client.startDiagnostic({
      alert: { labels, annotations: {}, startsAt: subject.noticedAt },
    });
    const diagnostic = await inquest.client.waitForDiagnostic(id);
    const calls = await inquest.sql(
      'SELECT DISTINCT connection_name, status FROM tool_audits WHERE diagnostic_id = $1 AND connection_id IS NOT NULL',
      [id],
    );
    expect(calls).toEqual([{ connection_name: kind, status: 'ok' }]);
    expect(diagnostic.suspects[0].name).toBe('ledger');
    expect(JSON.stringify(diagnostic)).not.toContain('planted-1');
  },
);

describe.each([
  ['opensearch', 'search_logs', 'service.name:ledger', 'message:absent', 'message:('],
  ['loki', 'query_logs', '{app="ledger"} |= "pool"', '{app="absent"}', '{app='],
])('%s', (kind, tool, query, absent, broken) => {
  it('counts on the server, and shows at most ten records', async () => {
    const { excerpt } = await call(kind, 'survey_logs');
    const [, before, after] = /ledger (\d+) → (\d+)/.exec(excerpt);
    expect(Number(before) + Number(after)).toBe(750);
    expect(excerpt.split('\n')).toHaveLength(11);
    expect((await call(kind, tool, { query })).excerpt).toMatch(/^Matching records: 750\. Showing 10\./);
  });

  it('tells no match from a query that is refused', async () => {
    expect(await call(kind, tool, { query: absent })).toMatchObject({ status: 'empty', query: absent });
    expect(await call(kind, tool, { query: broken })).toMatchObject({
      status: 'failed',
      retryable: false,
      error: expect.stringContaining('400'),
    });
  });

  it("keeps a service's name as text in the query", async () => {
    const suspects = [{ kind: 'service', name: ODD_NAME, labels: {} }];
    const { excerpt } = await call(kind, 'survey_logs', {}, { ...subject, suspects });
    expect(excerpt).toMatch(/Showing 1\.\n.*oddly named$/);
  });
});

describe.each(['jaeger', 'tempo'])('%s', (kind) => {
  it('gives a trace as a tree, and nothing for an unknown one', async () => {
    expect((await call(kind, 'get_trace', { traceId: spans[0].traceId })).excerpt).toMatch(
      /\nfront GET \/ .*\n {2}ledger book/,
    );
    expect((await call(kind, 'get_trace', { traceId: 'f'.repeat(32) })).status).toBe('empty');
    expect((await call(kind, 'search_traces', { service: ODD_NAME })).status).toBe('empty');
  });

  it('does not take a wrong path for an empty store', async () => {
    expect(await test(kind, { url: `${servers[kind].url}/wrong` })).toContain('Check the path');
  });
});

describe('an index', () => {
  const keyword = { type: 'keyword' };
  const alert = { labels: { namespace: 'shop' }, annotations: {} };

  /** Makes the index, and gives the excerpt of its survey. */
  async function surveyOf(index, documents, definition = {}) {
    const send = (method, path, body, type = 'json') =>
      fetch(`${servers.opensearch.url}/${index}${path}`, {
        method,
        body,
        headers: { 'content-type': `application/${type}` },
      });
    await send('PUT', '', JSON.stringify(definition));
    const dated = documents.map((document) => JSON.stringify({ '@timestamp': new Date(now - MINUTE), ...document }));
    await send('POST', '/_bulk?refresh=true', dated.map((line) => `{"index":{}}\n${line}\n`).join(''), 'x-ndjson');
    const fields = { name: index, kind: 'opensearch', url: servers.opensearch.url, serves: { source: index } };
    ids[index] = (await inquest.client.createConnection({ ...fields, settings: { index } })).id;
    const { excerpt, note, error } = await call(index, 'survey_logs', {}, { ...subject, alert });
    return excerpt ?? note ?? error;
  }

  it("that maps thousands of fields which no record has, as Filebeat's does, is read by those in use", async () => {
    const unused = Object.fromEntries(Array.from({ length: 1100 }, (_, index) => [`field${index}`, keyword]));
    const definition = {
      settings: { 'index.mapping.total_fields.limit': 2000 },
      mappings: { properties: { ...unused, 'service.name': keyword, 'kubernetes.namespace': keyword } },
    };
    expect(await surveyOf('beat', [{ app: 'cart', message: 'error: no stock' }], definition)).toContain('(cart 0 → 1)');
  });

  it("in OpenTelemetry's own form gives its records", async () => {
    const record = (namespace) => ({
      severity_text: 'SEVERE',
      body: { text: 'no stock' },
      resource: { attributes: { 'service.name': 'cart', 'k8s.namespace.name': namespace } },
    });
    expect(await surveyOf('otel', [record('shop'), record('staging')])).toMatch(
      /cart 0 → 1.*\n.*SEVERE \[cart\] no stock$/,
    );
  });

  it('whose levels are numbers gives its errors', async () => {
    const records = [
      [50, 'no stock'],
      [30, 'served'],
      [3, 'fatal: no route'],
    ];
    const documents = records.map(([level, msg]) => ({ app: 'cart', level, msg }));
    expect(await surveyOf('numbered', documents)).toContain('(cart 0 → 2)');
  });

  it("of klog's and .NET's lines gives their errors", async () => {
    const lines = [
      'E0102 10:11:12.345678 1 sync.go:114] no pool',
      'fail: Shop[0] no stock',
      'I0102 10:11:12.3 1 served',
    ];
    const documents = lines.map((message) => ({ app: 'cart', message }));
    expect(await surveyOf('terse', documents)).toContain('(cart 0 → 2)');
  });

  it('of more services than are told apart still gives the true total', async () => {
    const documents = Array.from({ length: 320 }, (_, index) => ({ app: `app-${index}`, message: 'error' }));
    expect(await surveyOf('many', documents)).toMatch(/^Errors: 0 before .*, 320 since/);
  });

  it('that does not exist is not taken for one with no match', async () => {
    await inquest.client.updateConnection({ id: ids.many, settings: { index: 'absent-*' } });
    expect((await call('many', 'search_logs', { query: 'error' })).error).toBe('No index matches absent-*.');
  });
});

it('names what is wrong with a connection', async () => {
  expect(await test('loki', {})).toContain('no org id');
  expect(await test('opensearch', { settings: { index: 'absent-*' } })).toBe('No index matches absent-*.');
  expect(await test('opensearch', { settings: { timeField: 'ts' } })).toContain('no field ts');
});

it("links to the same query in the source's own UI", async () => {
  await inquest.client.updateConnection({ id: ids.loki, uiUrl: 'https://grafana.example.com/' });
  const link = new URL((await call('loki', 'query_logs', { query: '{app="ledger"}' })).link);
  expect(link.origin + link.pathname).toBe('https://grafana.example.com/explore');
  expect(JSON.parse(link.searchParams.get('panes')).a).toMatchObject({
    queries: [{ expr: '{app="ledger"}' }],
    range: { to: String(now) },
  });

  const withNoUi = await fetch((await call('opensearch', 'search_logs', { query: 'service.name:ledger' })).link);
  expect((await withNoUi.json()).hits.total.value).toBe(750);

  const kibana = { uiUrl: 'https://kibana.example.com', settings: { index: 'logs-*', dataViewId: "shop's" } };
  await inquest.client.updateConnection({ id: ids.opensearch, ...kibana });
  expect((await call('opensearch', 'search_logs', { query: 'pool' })).link).toContain(
    "&_a=(index:'shop!'s',query:(language:lucene,query:'pool'))",
  );
});

it('gives the system page the edges that traces show', async () => {
  await inquest.client.refreshSystem();
  await eventually(async () => (await inquest.client.listBlindSpots()).refreshedAt);
  const { edges } = await inquest.client.getSystemMap();
  expect(new Set(edges.map(({ origin }) => origin))).toEqual(new Set(['traces']));
});
