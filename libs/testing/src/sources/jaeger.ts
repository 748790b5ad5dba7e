import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Span } from '@inquest/analysis';
import { answers, freePort, startServer } from '@inquest/programs';
import { requirePrograms } from '../programs';
import { eventually } from '../eventually';
import type { LocalServer } from '../local-server';
import { toOtlp } from './traces';

const UNUSED_LISTENERS = [
  'admin.http.host-port',
  'collector.http-server.host-port',
  'http-server.host-port',
  ...['jaeger-binary', 'jaeger-compact', 'zipkin-compact'].map((name) => `processor.${name}.server-host-port`),
];

const toZipkin = ({ traceId, spanId, parentSpanId, name, service, start, duration, error }: Span): object => ({
  traceId,
  id: spanId,
  parentId: parentSpanId,
  name,
  timestamp: start * 1000,
  duration: duration * 1000,
  localEndpoint: { serviceName: service },
  tags: error ? { error: 'true' } : {},
});

/** A real Jaeger that holds these spans in memory. It is 1.31, the newest on conda-forge. */
export async function startRealJaeger(spans: Span[]): Promise<LocalServer> {
  const { jaeger } = await requirePrograms('jaeger');
  const folder = mkdtempSync(join(tmpdir(), 'inquest-jaeger-'));
  const [query, queryGrpc, collectorGrpc, zipkin] = await Promise.all([freePort(), freePort(), freePort(), freePort()]);
  const ports = {
    ...Object.fromEntries(UNUSED_LISTENERS.map((flag) => [flag, 0])),
    'query.http-server.host-port': query,
    'query.grpc-server.host-port': queryGrpc,
    'collector.grpc-server.host-port': collectorGrpc,
    'collector.zipkin.host-port': zipkin,
  };
  const url = `http://127.0.0.1:${query}`;
  const server = await startServer({
    title: 'Jaeger',
    command: jaeger,
    args: [...Object.entries(ports).map(([flag, port]) => `--${flag}=127.0.0.1:${port}`), '--collector.num-workers=1'],
    env: { JAEGER_DISABLED: 'true' },
    logFile: join(folder, 'log'),
    isReady: () => answers(`${url}/api/v3/services`),
  });
  await fetch(`http://127.0.0.1:${zipkin}/api/v2/spans`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(spans.map(toZipkin)),
  });
  // One worker stores the spans in order, so all are stored once the last one is.
  const last = spans.at(-1);
  if (last)
    await eventually(async () =>
      (await (await fetch(`${url}/api/traces/${last.traceId}`)).text()).includes(last.spanId),
    );
  return { url, stop: () => server.stop().then(() => rmSync(folder, { recursive: true, force: true })) };
}

/** Starts a real Jaeger 2 that holds these spans in memory. Its program `jaeger` must be on the PATH. */
export async function startRealJaeger2(spans: Span[]): Promise<LocalServer> {
  const folder = mkdtempSync(join(tmpdir(), 'inquest-jaeger-'));
  const [query, queryGrpc, otlp] = await Promise.all([freePort(), freePort(), freePort()]);
  const on = (port: number): object => ({ endpoint: `127.0.0.1:${port}` });
  const config = {
    service: {
      extensions: ['jaeger_storage', 'jaeger_query'],
      pipelines: { traces: { receivers: ['otlp'], exporters: ['jaeger_storage_exporter'] } },
      telemetry: { metrics: { level: 'none' } },
    },
    extensions: {
      jaeger_storage: { backends: { kept: { memory: { max_traces: 10_000 } } } },
      jaeger_query: { storage: { traces: 'kept' }, http: on(query), grpc: on(queryGrpc) },
    },
    receivers: { otlp: { protocols: { http: on(otlp) } } },
    exporters: { jaeger_storage_exporter: { trace_storage: 'kept' } },
  };
  writeFileSync(join(folder, 'config.yaml'), JSON.stringify(config));
  const url = `http://127.0.0.1:${query}`;
  const server = await startServer({
    title: 'Jaeger',
    command: 'jaeger',
    args: ['--config', join(folder, 'config.yaml')],
    env: { OTEL_TRACES_SAMPLER: 'always_off' },
    logFile: join(folder, 'log'),
    isReady: () => answers(`${url}/api/v3/services`),
  });
  const request = { method: 'POST', headers: { 'content-type': 'application/json' } };
  const body = JSON.stringify({ resourceSpans: toOtlp(spans, 'hex') });
  // The receiver starts after the query service, and answers once the spans are stored.
  await eventually(async () => (await fetch(`http://127.0.0.1:${otlp}/v1/traces`, { ...request, body })).ok);
  return { url, stop: () => server.stop().then(() => rmSync(folder, { recursive: true, force: true })) };
}
