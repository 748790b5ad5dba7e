import { analysis as schema } from '@inquest/contracts';
import fc from 'fast-check';
import { analyze } from './analyze';
import type { AnalysisInput, MetricSeries } from './telemetry';

const START = Date.UTC(2026, 2, 1, 13, 30);
const minute = (count: number) => START + count * 60_000;
const LATENCY = 'http_server_request_duration_seconds:p95';

/** An hour at one sample a minute, with a slight ripple. */
function series(name: string, labels: Record<string, string>, at: (minute: number) => number, from = 0): MetricSeries {
  const minutes = Array.from({ length: 60 - from }, (_, index) => from + index);
  return { name, labels, times: minutes.map(minute), values: minutes.map((m) => at(m) * (1 + 0.02 * Math.sin(m * 2))) };
}

const between = (from: number, to: number, normal: number, raised: number) => (m: number) =>
  m >= from && m < to ? raised : normal;
const since = (from: number, normal: number, raised: number) => between(from, Infinity, normal, raised);

function ask(metrics: MetricSeries[], input: Partial<AnalysisInput> = {}, labels = {}) {
  const alert = { labels: { service: 'web', ...labels }, annotations: {} };
  const question = { alert, relatedAlerts: [], service: null, query: null, noticedAt: minute(57), until: null };
  return analyze({ ...question, telemetry: [{ metrics }], ...input });
}

const web = series(LATENCY, { service: 'web' }, since(54, 0.2, 1));

it('states a shift with its units, its onset and a chart with the normal band', () => {
  const { findings, onset } = ask([web, series(LATENCY, { service: 'stock', pod: 'stock-0' }, since(54, 0.02, 0.8))]);
  expect(onset).toBe(new Date(minute(54)).toISOString());
  expect(findings[0]).toMatchObject({ kind: 'metric', pod: 'stock-0', direction: 'up', unit: 'seconds', source: 0 });
  expect(findings[0]!.text.en).toMatch(
    /^stock, pod stock-0: latency \(.+\) rose from 20(\.\d)? ms to \d{3} ms at 14:24:00 UTC\.$/,
  );
  expect(findings[0]!.text.zh).toMatch(/延迟.+于 14:24:00 UTC 从 20(\.\d)? ms 升至/);
  const { values, normalBand } = findings[0]!.chart!;
  expect(values.filter((value) => value! < normalBand!.low || value! > normalBand!.high)).toHaveLength(6);
});

it('finds an onset long before a late alert, and passes over an incident that had ended', () => {
  const { suspects, onset } = ask([
    series(LATENCY, { service: 'web' }, since(35, 0.2, 1)),
    series(LATENCY, { service: 'stock' }, since(35, 0.02, 0.8)),
    series(LATENCY, { service: 'mail' }, between(10, 20, 0.02, 9)),
  ]);
  expect(suspects.map(({ name }) => name)).toEqual(['stock']);
  expect(onset).toBe(new Date(minute(35)).toISOString());
});

it('blames the workload, and not the exporter that reported it or its pod', () => {
  const labels = { service: 'kube-state-metrics', namespace: 'shop', pod: 'stock-7d9c6b5f4-x2x7q' };
  const restarts = series('kube_pod_container_status_restarts_total', labels, () => 0);
  restarts.values = restarts.values.map((_, m) => Math.max(0, m - 53));
  const exporter = series('process_resident_memory_bytes', { job: 'kube-state-metrics' }, since(54, 1e8, 9e8));
  expect(ask([web, restarts, exporter]).suspects[0]).toMatchObject({
    name: 'stock',
    fault: 'down',
    labels: { namespace: 'shop' },
  });
});

it('keeps one name in two clusters apart, and looks in the cluster of the alert', () => {
  const inCluster = (cluster: string, service: string, raised: number) =>
    series(LATENCY, { cluster, service }, since(54, 0.02, raised));
  const metrics = [inCluster('east', 'web', 0.5), inCluster('east', 'stock', 0.5), inCluster('east', 'mail', 0.02)];
  metrics.push(inCluster('west', 'web', 0.02), inCluster('west', 'stock', 0.02), inCluster('west', 'mail', 9));
  const calls = ['stock', 'mail'].map((server) => ({ client: 'web', server }));
  const { verdict, suspects } = ask([], { telemetry: [{ metrics, calls }] }, { cluster: 'east' });
  expect([verdict, suspects[0]]).toMatchObject([
    'root_cause',
    { name: 'stock', labels: { cluster: 'east' }, path: ['stock', 'web'] },
  ]);
});

it('answers a question about the service that it names, in the range that it asks about', () => {
  const metrics = [
    series(LATENCY, { service: 'checkout-service' }, between(32, 38, 0.2, 1)),
    series(LATENCY, { service: 'stock' }, between(32, 38, 0.02, 0.8)),
    series(LATENCY, { service: 'mail' }, since(54, 0.02, 9)),
  ];
  const calls = [{ client: 'checkout-service', server: 'stock' }];
  const question = { alert: null, query: 'Checkout was slow at 14:00', noticedAt: minute(30), until: minute(40) };
  expect(ask([], { ...question, telemetry: [{ metrics, calls }] }).suspects[0]?.path).toEqual([
    'stock',
    'checkout-service',
  ]);
});

describe('beside a far louder fault in a service that the alerting one does not call', () => {
  const elsewhere = ['mail', 'news', 'digest'].flatMap((service) => [
    series(LATENCY, { service }, since(54, 0.02, 30)),
    series('http_server_error_ratio', { service }, since(54, 0, 0.9)),
  ]);
  elsewhere.push(series('process_cpu_cores', { service: 'mail' }, since(54, 0.05, 4)));
  const calls = ['web stock', 'news mail', 'digest mail'].map((call) => {
    const [client, server] = call.split(' ');
    return { client, server };
  });
  const beside = (metrics: MetricSeries[], labels) =>
    ask([], { telemetry: [{ metrics: [...metrics, ...elsewhere], calls }] }, labels);
  const calm = series(LATENCY, { service: 'web' }, () => 0.2);

  it('names the dependency that accounts for the alert, and lists the other as separate', () => {
    const stock = series(LATENCY, { service: 'stock' }, since(54, 0.2, 1));
    expect(beside([web, stock], { alertname: 'HighLatency' })).toMatchObject({
      verdict: 'root_cause',
      suspects: { 0: { name: 'stock' }, 1: { name: 'mail', reason: { en: expect.stringMatching(/separate/) } } },
    });
  });

  it('names the service whose memory the alert is about', () => {
    const memory = series('process_resident_memory_bytes', { service: 'web' }, since(54, 1e8, 2e9));
    expect(beside([calm, memory], { alertname: 'HighMemory' })).toMatchObject({
      verdict: 'root_cause',
      suspects: { 0: { name: 'web', fault: 'memory' } },
    });
  });

  it('names neither if the alerting service shows only its symptom', () => {
    expect(beside([web], { alertname: 'HighLatency' }).verdict).toBe('inconclusive');
  });
});

it('blames a dependency for a business alert only if the alerting service feels its trouble', () => {
  const stock = [
    series(LATENCY, { service: 'stock' }, since(54, 0.02, 0.8)),
    series('process_cpu_cores', { service: 'stock' }, since(54, 0.05, 4)),
  ];
  const verdict = (own: MetricSeries) =>
    ask(
      [],
      { telemetry: [{ metrics: [own, ...stock], calls: [{ client: 'web', server: 'stock' }] }] },
      { alertname: 'FewSignUps' },
    ).verdict;
  expect([web, series(LATENCY, { service: 'web' }, () => 0.2)].map(verdict)).toEqual(['root_cause', 'inconclusive']);
});

it("takes no word of a service's name for what the alert is about", () => {
  const metrics = [
    series(LATENCY, { service: 'cert-store' }, since(54, 0.2, 1)),
    series(LATENCY, { service: 'stock' }, since(54, 0.02, 0.8)),
  ];
  expect(ask(metrics, {}, { service: 'cert-store', alertname: 'CertStoreSlow' }).verdict).toBe('root_cause');
});

it('says when the newest sample is minutes older than the alert', () => {
  expect(ask([web], { noticedAt: minute(63) }).gaps).toMatchObject([{ en: expect.stringMatching(/to 14:29:00 UTC/) }]);
});

it('takes neither a counter nor its reset for a shift', () => {
  const counter = series('process_cpu_seconds_total', { service: 'stock' }, () => 0);
  counter.values = counter.values.map((_, m) => 30 * ((m + 1) % 55) + (m >= 54 ? 30 : 0));
  expect(ask([counter]).suspects).toEqual([]);
});

it('counts a metric whose name it does not know', () => {
  expect(ask([series('zorblax', { service: 'stock' }, since(54, 3, 90))]).suspects[0]?.name).toBe('stock');
});

it('blames the release whose new pod fails, and rules out the later one', () => {
  const errors = (service: string, pod: string, ratio: number, from: number) =>
    series('http_server_error_ratio', { service, pod }, () => ratio, from);
  const metrics = [
    errors('stock', 'old', 0, 0),
    errors('stock', 'new', 0.6, 52),
    errors('mail', 'was', 0, 0),
    errors('mail', 'is', 0, 56),
  ];
  const deploy = (service: string, at: number) => ({
    service,
    time: new Date(minute(at)).toISOString(),
    kind: 'deploy',
    description: '',
  });
  const calls = ['stock', 'mail'].map((server) => ({ client: 'web', server }));
  const { suspects, ruledOut } = ask([], {
    telemetry: [{ metrics, calls, changes: [deploy('stock', 51), deploy('mail', 55)] }],
  });
  expect(suspects).toMatchObject([{ name: 'stock', fault: 'release' }]);
  expect(ruledOut).toMatchObject([{ name: 'mail' }]);
});

it('names the dependency that answers well but logs a new error, where only errors were fetched', () => {
  const message = 'cannot open the record';
  const logs = Array.from({ length: 150 }, (_, line) => ({
    time: minute(56.7) + line ** 2,
    service: 'vault',
    level: 'error',
    message,
  }));
  const metrics = [series('http_server_error_ratio', { service: 'web' }, since(57, 0, 0.4))];
  const calls = [
    { client: 'web', server: 'stock' },
    { client: 'stock', server: 'vault' },
  ];
  expect(ask([], { telemetry: [{ metrics, calls }, { logs }] })).toMatchObject({
    verdict: 'root_cause',
    suspects: { 0: { name: 'vault', reason: { en: expect.stringContaining(message) } } },
  });
});

it('says so when there is nothing to analyse', () => {
  expect(ask([])).toMatchObject({
    verdict: 'inconclusive',
    suspects: [],
    gaps: [{ en: expect.stringMatching(/no metrics/) }],
  });
});

it('gives a valid analysis, with no NaN in its text, for any finite values', () => {
  const names = [LATENCY, 'errors_total', 'success_rate', 'cpu_percent', 'memory_bytes', 'requests_total', 'up', 'x'];
  const value = fc.oneof(fc.constantFrom(0, 1, -1, 100), fc.double({ min: -1e15, max: 1e15, noNaN: true }));
  const anySeries = fc
    .record({
      name: fc.constantFrom(...names),
      labels: fc.dictionary(
        fc.constantFrom('service', 'pod', 'client', 'server'),
        fc.constantFrom('web', 'a', 'b', ''),
      ),
      levels: fc.tuple(value, value),
      length: fc.nat(60),
      change: fc.nat(12),
    })
    .map(({ name, labels, levels, length, change }) => {
      const times = Array.from({ length }, (_, index) => minute(60 - length + index));
      return { name, labels, times, values: times.map((_, index) => levels[index < length - change ? 0 : 1]) };
    });
  fc.assert(
    fc.property(fc.array(anySeries, { maxLength: 10 }), (metrics) => {
      expect(JSON.stringify(schema.parse(ask(metrics)))).not.toMatch(/NaN|undefined|Infinity/);
    }),
    { seed: 1, numRuns: 400 },
  );
});

it('does not blame the CPU that a new pod uses as it starts, but does once that goes on', () => {
  const verdictWithPodFrom = (from: number) =>
    ask([
      series('container_cpu_usage_cores', { service: 'web', pod: 'old' }, () => 0.03),
      series('container_cpu_usage_cores', { service: 'web', pod: 'new' }, () => 0.6, from),
    ]).verdict;
  expect([verdictWithPodFrom(57), verdictWithPodFrom(53)]).toEqual(['inconclusive', 'root_cause']);
});
