import { analyze, linkOf } from '@inquest/analysis';
import { Egress } from '@inquest/egress';
import { noisy, Recording, startPrometheus } from '@inquest/testing';
import { prometheus } from '..';

const ZERO = 1_767_268_800; // 2026-01-01T12:00:00Z
const DAY = 86_400;
const iso = (second) => new Date((ZERO + second) * 1000).toISOString();
const SERVER = 'http_server_request_duration_seconds';
const CLIENT = 'http_client_request_duration_seconds';

/** `web` calls `orders`, which calls `stock`, which turns slow at `onset`. */
function shop(recording, onset, place = {}) {
  const slow = (second) => (second >= onset ? 0.4 : 0);
  for (const [service, callee] of [['web', 'orders'], ['orders', 'stock'], ['stock']]) {
    const labels = { ...place, job: service, service, instance: `${service}:80` };
    const mean = noisy((second) => 0.02 + slow(second), service);
    recording.gauge('up', labels, 1);
    const served = { ...labels, http_route: '/buy', http_response_status_code: '200' };
    recording.histogram(SERVER, served, noisy(18, service), mean);
    recording.histogram(SERVER, { ...labels, http_response_status_code: '500' }, service === 'web' ? 2 : 0, mean);
    if (callee) recording.histogram(CLIENT, { ...labels, server_address: callee }, noisy(20, service), mean);
    recording.counter('process_cpu_seconds_total', labels, noisy(0.2, service));
    recording.gauge('process_resident_memory_bytes', labels, noisy(1e8, service, 0.01));
  }
}

let server;
beforeAll(async () => {
  const recording = new Recording(ZERO, { from: -3600, to: 120, interval: 30 });
  shop(recording, -240, { cluster: 'east' });
  shop(recording, Infinity, { cluster: 'west' });
  // Three hours on: a server that is a minute old. Three more: pushed metrics with no `up` and odd labels.
  shop(recording.over({ from: DAY / 8 - 60, to: DAY / 8 + 2, interval: 1 }), DAY / 8 - 20);
  const pushed = recording.over({ from: DAY / 4 - 1800, to: DAY / 4, interval: 60 });
  for (const team of ['alpha', 'be"ta\\']) {
    pushed.gauge('jobs_total', { component: team }, noisy(50, team));
    pushed.counter('mails_total', { component: team }, 3);
    pushed.gauge('widgets', { component: team }, 7);
    pushed.gauge('gadgets', { component: team }, 9);
    pushed.gauge('render_seconds', { component: team, quantile: '0.99' }, 0.3);
    pushed.counter('render_seconds_sum', { component: team }, 0.5);
    pushed.counter('render_seconds_count', { component: team }, 5);
  }
  pushed.add(
    'patchy',
    { component: 'alpha' },
    [0, 1, 3, 4].map((minute) => [ZERO + DAY / 4 - 600 + 60 * minute, minute]),
  );
  for (let pod = 0; pod < 60; pod++) {
    const labels = { namespace: 'a', pod: `${pod % 2 ? 'web' : 'mail'}-${pod}`, container: 'app', job: 'kubelet' };
    pushed.over({ from: DAY / 2 - 600, to: DAY / 2 }).counter('container_cpu_usage_seconds_total', labels, 0.1);
  }
  const crowded = recording.over({ from: DAY * 0.75 - 900, to: DAY * 0.75, interval: 60 });
  for (let index = 0; index < 300; index++) crowded.gauge(`app_gauge_${index}`, { job: 'other' }, 1);
  for (const [name, job] of [
    ['zebra_widgets', 'zebra'],
    ['pg_up', 'store'],
    ['up', 'store'],
  ])
    crowded.gauge(name, { job }, 1);
  recording.over({ from: DAY * 0.875 - 3600, to: DAY * 0.875, interval: 5 }).gauge('up', { job: 'fast' }, 1);
  const tuned = recording.over({ from: DAY * 0.625 - 3600, to: DAY * 0.625, interval: 10 });
  const from = (ago, before, after) => (second) => (second >= DAY * 0.625 - ago ? after : before);
  for (const instance of ['db-1:9187', 'db-2:9187']) {
    const labels = { job: 'db', instance, server: instance.replace('9187', '5432') };
    const isTuned = instance === 'db-1:9187';
    for (const name of ['up', 'pg_up', 'pg_settings_fsync']) tuned.gauge(name, labels, 1);
    tuned.gauge('pg_settings_max_connections', labels, isTuned ? from(1000, 100, 20) : 100);
    tuned.gauge('pg_settings_work_mem_bytes', labels, isTuned ? from(15, 4096, 64) : 4096);
    tuned.gauge('pg_settings_restless', labels, (second) => second);
  }
  server = await startPrometheus({ openMetrics: recording.openMetrics });
}, 120_000);
afterAll(() => server?.stop());

const http = () => new Egress({ allowedRanges: async () => [] }).http({ url: server.url, privileged: true });

function call(name, { at = 0, labels = {}, settings = {}, args = {}, suspects = [] } = {}) {
  const alert = { labels, annotations: {} };
  const period = { noticedAt: iso(at), from: iso(at - 3600), to: iso(at + 2) };
  const subject = { alert, query: null, service: null, ...period, onset: null, suspects };
  const context = { subject, settings: prometheus.settings.parse(settings), http: http(), uiUrl: server.url };
  return prometheus.tools[name].run(args, context);
}

const named = (result, name) => result.telemetry.metrics.filter((series) => series.name === name);
const culpritOf = ({ telemetry }, at) =>
  analyze({
    alert: { labels: { service: 'web' }, annotations: {} },
    relatedAlerts: [],
    service: 'web',
    query: null,
    noticedAt: (ZERO + at) * 1000,
    until: null,
    telemetry: [telemetry],
  }).suspects[0]?.name;

async function expectReproducible({ telemetry }) {
  for (const { query, link, times, values } of new Map(telemetry.metrics.map((one) => [one.name, one])).values()) {
    const { data } = await http().json('/api/v1/query', { query: { query, time: times.at(-1) / 1000 } });
    expect({ query, found: data.result.length }).toEqual({ query, found: 1 });
    expect(Math.abs(data.result[0].value[1] - values.at(-1))).toBeLessThanOrEqual(1e-4 * Math.abs(values.at(-1)));
    expect(new URL(linkOf({ link, query })).searchParams.get('g0.expr')).toBe(query);
  }
}

describe('the survey', () => {
  it('reads only the settings that changed, however lately, and ties them to their server', async () => {
    const at = DAY * 0.625;
    const { telemetry } = await call('survey', { at });
    const settings = telemetry.metrics.filter(({ signal }) => signal === 'setting');
    expect(settings).toHaveLength(2);
    await expectReproducible({ telemetry: { metrics: settings } });
    const question = { alert: null, relatedAlerts: [], service: null, query: null, until: null };
    expect(analyze({ ...question, noticedAt: (ZERO + at) * 1000, telemetry: [telemetry] }).changes).toMatchObject([
      { service: 'db-1', description: 'max_connections: 100 → 20' },
      { service: 'db-1', description: 'work_mem_bytes: 4 KiB → 64 B' },
    ]);
  });

  it("finds rates, error ratios, quantiles and calls in the alert's cluster alone", async () => {
    const result = await call('survey', { labels: { cluster: 'east' } });
    expect(new Set(result.telemetry.metrics.map(({ labels }) => labels.cluster))).toEqual(new Set(['east']));
    const last = (name, service) =>
      named(result, name)
        .find(({ labels }) => labels.service === service)
        .values.at(-1);
    expect(last(`${SERVER}:error_ratio`, 'web')).toBeCloseTo(0.1, 1);
    expect(last(`${SERVER}:error_ratio`, 'stock')).toBe(0);
    expect(last(`${SERVER}:mean`, 'stock')).toBeCloseTo(0.42, 1);
    expect(last(`${SERVER}:p95`, 'stock')).toBeGreaterThan(1);
    expect(last('process_cpu_seconds_total', 'web')).toBeCloseTo(0.2, 1);
    const calls = named(result, `${CLIENT}:mean`).map(({ labels }) => `${labels.service}>${labels.server}`);
    expect(calls.sort()).toEqual(['orders>stock', 'web>orders']);
    expect(result.telemetry.gaps).toEqual([]);
    expect(culpritOf(result, 0)).toBe('stock');
    await expectReproducible(result);
  });

  it('fits its step to a server with one minute of history', async () => {
    const result = await call('survey', { at: DAY / 8, labels: { cluster: 'only-an-external-label' } });
    expect(named(result, `${SERVER}:mean`)[0].times.length).toBeGreaterThan(50);
    expect(culpritOf(result, DAY / 8)).toBe('stock');
  });

  it('tells counters from levels by their values, under labels that the connection names', async () => {
    const result = await call('survey', { at: DAY / 4, settings: { serviceLabel: 'component' } });
    const last = (name) => named(result, name)[0].values.at(-1);
    expect(last('jobs_total')).toBeGreaterThan(45);
    expect(['mails_total:rate', 'widgets', 'gadgets', 'render_seconds'].map(last)).toEqual([3, 7, 9, 0.3]);
    expect(last('render_seconds:mean')).toBeCloseTo(0.1);
    expect(named(result, 'widgets').map(({ labels }) => labels)).toEqual([
      { service: 'alpha' },
      { service: 'be"ta\\' },
    ]);
    await expectReproducible(result);
  });

  it('leaves a missing sample out, and does not repeat the one before it', async () => {
    const result = await call('survey', { at: DAY / 4, settings: { serviceLabel: 'component' } });
    expect(named(result, 'patchy')[0].values).toEqual([0, 1, 3, 4]);
  });

  it('sums pods into their workloads when there are too many', async () => {
    const result = await call('survey', { at: DAY / 2, settings: { maxSeries: 100 } });
    expect(result.telemetry.metrics.map(({ labels }) => labels.workload).sort()).toEqual(['mail', 'web']);
    expect(result.telemetry.metrics[0].values.at(-1)).toBeCloseTo(3);
    await expectReproducible(result);
  });

  it('spends a small budget on requests and stores first, and names what it left out', async () => {
    const result = await call('survey', { at: DAY * 0.75, labels: { job: 'zebra' }, settings: { maxQueries: 20 } });
    expect(Number(/from (\d+) requests/.exec(result.excerpt)[1])).toBeLessThanOrEqual(20);
    expect(result.telemetry.gaps[0].en).toMatch(/budget of 20 queries.*app_gauge_/);
    expect(named(result, 'pg_up')).toHaveLength(1);
    expect(named(result, 'zebra_widgets')).toHaveLength(1);
    expect(result).toMatchObject({
      truncated: true,
      telemetry: expect.not.objectContaining({ unread: expect.anything() }),
    });
  });

  it("reads the last minutes at the scrape's own step, on a grid, and the hour before coarsely", async () => {
    const { times } = named(await call('survey', { at: DAY * 0.875 }), 'up')[0];
    const steps = times.slice(1).map((time, index) => (time - times[index]) / 1000);
    expect(new Set(steps.slice(-100))).toEqual(new Set([5]));
    expect(steps[0]).toBeGreaterThanOrEqual(60);
    expect(times.filter((time) => time % 5000)).toEqual([]);
    expect(times.at(-1) / 1000).toBeGreaterThanOrEqual(ZERO + DAY * 0.875);
  });

  it('is empty for a period with no samples', async () => {
    expect(await call('survey', { at: 9 * DAY })).toMatchObject({ status: 'empty' });
  });

  it('looks closer at the suspects only', async () => {
    const result = await call('inspect_services', { suspects: [{ kind: 'service', name: 'stock', labels: {} }] });
    expect(new Set(result.telemetry.metrics.map(({ labels }) => labels.service))).toEqual(new Set(['stock']));
    expect(named(result, `${SERVER}:p95`)).toHaveLength(2);
    const routes = result.telemetry.metrics.filter(({ signal }) => signal === 'route');
    expect(routes.map(({ labels, values }) => [labels.cluster, labels.route, values.at(-1) > 0.3]).sort()).toEqual([
      ['east', '/buy', true],
      ['west', '/buy', false],
    ]);
  });
});

describe('the tools for runbooks and models', () => {
  it('gives each series of a query a name that the engine reads, and a query of its own', async () => {
    const query = `histogram_quantile(0.9, sum by (le, service, cluster) (rate(${SERVER}_bucket[2m])))`;
    const result = await call('query_range', { args: { query } });
    expect(named(result, `${SERVER}:quantile`)).toHaveLength(6);
    await expectReproducible(result);
  });

  it('tells a value, no match and a bad query apart', async () => {
    expect((await call('query', { args: { query: '6 * 7' } })).excerpt).toContain('42');
    expect(await call('query', { args: { query: 'no_such_metric' } })).toMatchObject({ status: 'empty' });
    await expect(call('query', { args: { query: 'sum(' } })).rejects.toThrow(/400.*parse error/);
  });

  it('lists metrics and label values', async () => {
    expect((await call('list_metrics', { args: { contains: 'CPU' } })).excerpt).toMatch(/^1 metrics:\nprocess_cpu/);
    const args = { label: 'server_address', match: '{service="web"}' };
    expect((await call('list_label_values', { args })).excerpt).toBe('1 values:\norders');
  });
});
