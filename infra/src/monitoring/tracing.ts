import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  defaultTextMapGetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  type Attributes,
  type Span,
} from '@opentelemetry/api';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import type { Service } from '@inquest/contracts';
import { addObserver, type Log, type Work } from '@inquest/runtime';
import { outcomeOf } from './outcome';

const FAULTS = ['INTERNAL', 'UNAVAILABLE', 'DEADLINE_EXCEEDED'];
const FLUSH_MS = 1000;

/** A span gets only names and ids. A URL, an input or a message could hold a secret. */
function attributesOf({ kind, name, id }: Work): Attributes {
  if (kind === 'job') return { 'messaging.destination.name': name, 'messaging.message.id': id };
  if (kind === 'operation') return { 'rpc.method': name, 'inquest.request_id': id };
  const [method, route] = name.split(' ');
  return { 'http.request.method': method, 'http.route': route, 'inquest.request_id': id };
}

function markError(span: Span, type: string, isFault: boolean): void {
  span.setAttribute('error.type', type);
  if (isFault) span.setStatus({ code: SpanStatusCode.ERROR });
}

/** Gives each request, call and job a span. The function that it returns sends the remaining spans and stops. */
export function startTracing(services: readonly Service[], log: Log): () => Promise<void> {
  setGlobalErrorHandler((err) => log.warn({ err }, 'Cannot export traces'));
  const processor = new BatchSpanProcessor(new OTLPTraceExporter());
  const given = detectResources({ detectors: [envDetector] });
  const tracers = new Map(
    services.map((service) => {
      const resource = given.merge(resourceFromAttributes({ 'service.name': `inquest-${service}` }));
      return [service, new BasicTracerProvider({ resource, spanProcessors: [processor] }).getTracer('inquest')];
    }),
  );
  const propagator = new W3CTraceContextPropagator();
  // On Node 20 this slows every promise, which is why it exists only while tracing is on.
  const running = new AsyncLocalStorage<{ traceParent: string; ids: object }>();

  addObserver({
    current: () => running.getStore(),
    async around(work, run) {
      const { kind, name, id, service, traceParent: traceparent } = work;
      const tracer = tracers.get(service);
      if (!tracer) throw new Error(`This process does not run the ${service} service.`);
      const span = tracer.startSpan(
        name,
        { kind: kind === 'job' ? SpanKind.CONSUMER : SpanKind.SERVER, attributes: attributesOf(work) },
        propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter),
      );
      const { traceId, spanId, traceFlags } = span.spanContext();
      const ids = { traceId, spanId, [kind === 'job' ? 'jobId' : 'requestId']: id };
      try {
        return await running.run({ traceParent: `00-${traceId}-${spanId}-0${traceFlags & 1}`, ids }, run);
      } catch (error) {
        const outcome = outcomeOf(error);
        markError(span, outcome, kind === 'job' ? outcome !== 'postponed' : FAULTS.includes(outcome));
        throw error;
      } finally {
        if (work.status) span.setAttribute('http.response.status_code', work.status);
        if (work.status && work.status >= 500) markError(span, String(work.status), true);
        span.end();
      }
    },
  });
  return () => Promise.race([processor.shutdown().catch(() => undefined), sleep(FLUSH_MS, undefined, { ref: false })]);
}
