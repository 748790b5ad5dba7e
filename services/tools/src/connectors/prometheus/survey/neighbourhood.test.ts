import { setTimeout as sleep } from 'node:timers/promises';
import { analyze } from '@inquest/analysis';
import { Egress } from '@inquest/egress';
import { noisy, Recording, startPrometheus, subjectAt } from '@inquest/testing';
import { prometheus } from '..';
import { SharedReads } from '../../../limits/shared-reads';

const NOW = Math.floor(Date.now() / 60_000) * 60;
const after = (before, then) => (second) => (second > -420 ? then : before);

/** `shop` calls `cart`, which calls `prices` under metrics of its own. `blog` and `feed` call others unmeasured. */
function estate(recording) {
  const services = {
    edge: { calls: { shop: 'shop:80' }, slow: true },
    shop: { calls: { cart: 'cart.sales.svc.cluster.local', search: '10.0.0.7:80' }, slow: true },
    admin: { calls: { cart: 'cart' }, slow: true },
    cart: { calls: { prices: 'prices' }, slow: true, prefix: 'cart_' },
    search: { instance: '10.0.0.7:9090' },
    prices: { namespace: 'money', slow: true, prefix: 'prices_' },
    ledger: { namespace: 'money' },
    blog: { namespace: 'content' },
    feed: { namespace: 'content' },
    ...Object.fromEntries(
      Array.from({ length: 60 }, (_, nth) => [
        `other${nth}`,
        { namespace: `rest${nth % 12}`, calls: { other0: 'other0' } },
      ]),
    ),
  };
  for (const [name, { calls = {}, slow, prefix = '', namespace = 'sales', instance }] of Object.entries(services)) {
    const pod = { namespace, pod: `${name}-7c9d6b5f4d-b2x7q` };
    // `search` is named by its pod alone.
    const own = { ...pod, job: 'pods', instance: instance ?? `${name}:9090`, ...(!instance && { service: name }) };
    const timer = (metric, labels, isSlow) => {
      recording.counter(`${prefix}${metric}_count`, labels, 20);
      recording.counter(`${prefix}${metric}_sum`, labels, noisy(after(0.4, isSlow ? 8 : 0.4), name));
    };
    recording.gauge('up', own, 1);
    timer('http_server_request_duration_seconds', own, slow);
    for (const [callee, server_address] of Object.entries(calls)) {
      timer('http_client_request_duration_seconds', { ...own, server_address }, services[callee].slow);
    }
    if (namespace.startsWith('rest')) continue;
    const container = { ...pod, job: 'kubelet', container: 'app', node: `node-${name}` };
    recording.counter('container_cpu_cfs_periods_total', container, 10);
    recording.counter('container_cpu_cfs_throttled_periods_total', container, after(0.1, name === 'prices' ? 8 : 0.1));
    for (const metric of ['node_memory_MemAvailable_bytes', 'node_memory_MemTotal_bytes']) {
      recording.gauge(metric, { job: 'nodes', instance: `node-${name}:9100` }, 1e9);
    }
  }
  for (const metric of ['up', 'pg_up']) recording.gauge(metric, { job: 'db', instance: 'db:9187' }, 1);
  for (const namespace of ['sales', 'databases', 'rest1', 'rest2']) {
    for (const metric of ['up', 'redis_up'])
      recording.gauge(metric, { namespace, job: namespace, instance: `${namespace}:9121` }, 1);
    recording.gauge(
      'pg_settings_work_mem_bytes',
      { namespace, job: namespace, instance: `${namespace}:9187` },
      after(4e6, 1e6),
    );
  }
  const cache = { namespace: 'sales', service: 'cart', db_system: 'redis', server_address: 'cache.rest2.svc:6379' };
  recording.counter('db_client_operation_duration_seconds_count', cache, 5);
}

let server;
beforeAll(async () => {
  const recording = new Recording(NOW, { from: -3000, to: 0, interval: 60 });
  estate(recording);
  server = await startPrometheus({ openMetrics: recording.openMetrics });
}, 120_000);
afterAll(() => server?.stop());

async function call(
  name,
  service,
  { reads, queries = [], settings = prometheus.settings.parse({}), delayOf, ...fields } = {},
) {
  const subject = subjectAt(NOW * 1000 + 59_000, { alert: { labels: { service }, annotations: {} }, ...fields });
  const http = new Egress({ allowedRanges: async () => [] }).http({ url: server.url, privileged: true });
  const json = http.json.bind(http);
  let sent = 0;
  http.json = async (path, request) => {
    if (delayOf) await sleep(delayOf(sent++));
    if (path.endsWith('query_range')) queries.push((request.query ?? request.form).query);
    return json(path, request);
  };
  const context = { subject, settings, http, uiUrl: server.url, reads };
  return (await prometheus.tools[name].run({}, context)).telemetry;
}

const servicesIn = ({ metrics }) => {
  const served = metrics.filter(({ name }) => name.endsWith('http_server_request_duration_seconds:mean'));
  return served.map(({ labels }) => labels.service ?? labels.pod.replace(/-.*/, '')).sort();
};

it('reads what the alert stands on and its callers, says so, and finds the cause two calls below', async () => {
  const telemetry = await call('survey', 'shop');
  expect(servicesIn(telemetry)).toEqual(['cart', 'edge', 'prices', 'search', 'shop']);
  expect(telemetry.gaps.map(({ en }) => en)).toContainEqual(expect.stringContaining('read the 5 that are connected'));
  const ofStore = telemetry.metrics.filter(({ labels }) => labels.job === 'db');
  expect(ofStore.map(({ name }) => name).sort()).toEqual(['pg_up', 'up']);
  const question = { alert: null, relatedAlerts: [], service: 'shop', query: null, until: null };
  const { verdict, suspects } = analyze({ ...question, noticedAt: (NOW - 240) * 1000, telemetry: [telemetry] });
  expect([verdict, suspects[0].name, suspects[0].cause]).toEqual(['root_cause', 'prices', 'cadvisor.throttled']);
});

it('leaves out the stores of other teams, unless they are called', async () => {
  const { metrics, gaps } = await call('survey', 'shop');
  const caches = metrics.filter(({ technology, signal }) => technology === 'redis' && signal === 'up');
  expect(caches.map(({ labels }) => labels.namespace).sort()).toEqual(['databases', 'rest2', 'sales']);
  const changed = metrics.filter(({ name }) => name === 'pg_settings_work_mem_bytes');
  expect(changed.map(({ labels }) => labels.namespace).sort()).toEqual(['databases', 'rest2', 'sales']);
  expect(gaps[0].en).toContain("other teams' namespaces");
});

it('reads the namespace of a service that is not seen calling, and follows declared edges', async () => {
  expect(servicesIn(await call('survey', 'blog'))).toEqual(['blog', 'feed']);
  const declarations = [{ kind: 'edge', entity: { name: 'blog' }, other: { name: 'cart' } }];
  expect(servicesIn(await call('survey', 'blog', { declarations }))).toEqual(['blog', 'cart', 'feed', 'prices']);
});

it("looks closer at a suspect's machine, and at what else it may call", async () => {
  const telemetry = await call('inspect_services', 'shop', {
    suspects: [{ kind: 'service', name: 'prices', labels: {} }],
  });
  expect(servicesIn(telemetry)).toEqual(['ledger', 'prices', 'shop']);
  const machines = telemetry.metrics.filter(({ technology }) => technology === 'node');
  expect(machines.map(({ labels }) => labels.instance).sort()).toEqual(['node-prices:9100', 'node-shop:9100']);
});

it.each(['db', 'unheard-of', undefined])('reads everything for an alert on %s', async (service) => {
  expect(servicesIn(await call('survey', service))).toHaveLength(69);
});

it('gives a diagnosis that shares reads just what it would have read alone', async () => {
  const shared = new SharedReads();
  const began = Date.now() - 1;
  const reads = () => shared.of('connection', began);
  const queries = [];
  await call('survey', 'shop', { reads: reads() });
  const together = await call('survey', 'admin', { reads: reads(), queries });
  expect(together).toEqual(await call('survey', 'admin'));
  expect(queries.filter((query) => query.includes('"admin"'))).not.toEqual([]);
  expect(queries.filter((query) => /pg_up|=~"[^"]*(cart|prices)/.test(query))).toEqual([]);
});

it('reads the same for alerts that began minutes apart, however long they wait, and trims it for each', async () => {
  const now = jest.spyOn(Date, 'now').mockReturnValue((NOW + 600) * 1000);
  const reads = new SharedReads().of('connection', (NOW + 59) * 1000);
  const noticedAt = new Date((NOW - 360) * 1000).toISOString();
  const queries = [];
  await call('survey', 'shop', { reads });
  const together = await call('survey', 'shop', { reads, queries, noticedAt });
  now.mockReturnValue((NOW + 86_400) * 1000);
  expect(queries).toEqual([]);
  expect(together).toEqual(await call('survey', 'shop', { noticedAt }));
  now.mockRestore();
});

it('reads the same, within the limit on series, whichever answer comes first', async () => {
  const settings = { ...prometheus.settings.parse({}), maxSeries: 20 };
  const slowAtFirst = await call('survey', 'shop', { settings, delayOf: (nth) => Math.max(0, 40 - nth) });
  expect(slowAtFirst).toEqual(await call('survey', 'shop', { settings }));
  expect(slowAtFirst.truncated).toEqual(['metrics']);
  expect(slowAtFirst.metrics.filter(({ name }) => !name.startsWith('pg_settings_')).length).toBeLessThanOrEqual(20);
});

it('links a finding to the query of its own series', async () => {
  const question = { alert: null, relatedAlerts: [], service: 'shop', query: null, until: null };
  const telemetry = [await call('survey', 'shop')];
  const findings = analyze({ ...question, noticedAt: (NOW - 240) * 1000, telemetry }).findings.filter(
    ({ link }) => link,
  );
  expect(findings).not.toEqual([]);
  for (const { link, query } of findings) expect(new URL(link).searchParams.get('g0.expr')).toBe(query);
});
