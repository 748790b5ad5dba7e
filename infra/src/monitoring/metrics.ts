import { once } from 'node:events';
import { createServer } from 'node:http';
import { collectDefaultMetrics, Counter, Histogram, Registry } from 'prom-client';
import { addObserver, type Work } from '@inquest/runtime';
import type { Platform } from '../host/platform';
import { Gauges, type MeasuredGauge } from './gauges';
import { outcomeOf } from './outcome';

const buckets = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600];

// Prometheus reserves the label `job`, so a job's name goes in the label `queue`.
const KINDS = {
  request: { stem: 'inquest_http_request', label: 'route', result: 'status', what: 'HTTP requests' },
  operation: { stem: 'inquest_operation', label: 'operation', result: 'outcome', what: 'calls to a service' },
  job: { stem: 'inquest_job_attempt', label: 'queue', result: 'outcome', what: 'attempts at jobs' },
} as const;

function recorderOf(kind: Work['kind'], registers: Registry[]): (work: Work, result: string, seconds: number) => void {
  const { stem, label, result: resultLabel, what } = KINDS[kind];
  const total = new Counter({
    name: `${stem}s_total`,
    help: `Finished ${what}.`,
    labelNames: ['service', label, resultLabel],
    registers,
  });
  const duration = new Histogram({
    name: `${stem}_duration_seconds`,
    help: `How long ${what} took.`,
    labelNames: ['service', label],
    buckets,
    registers,
  });
  return ({ service, name }, result, seconds) => {
    total.inc({ service, [label]: name, [resultLabel]: result });
    duration.observe({ service, [label]: name }, seconds);
  };
}

export interface Metrics {
  listen(gauges: MeasuredGauge[]): Promise<void>;
  close(): void;
}

/** Counts from now on, and serves `/metrics` on a port of its own once it is told to listen. */
export function startMetrics(platform: Platform): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  // These three gauges are named like counters, which promtool refuses. The same values are also exported by type.
  for (const name of ['handles', 'requests', 'resources']) registry.removeSingleMetric(`nodejs_active_${name}_total`);
  const record = {
    request: recorderOf('request', [registry]),
    operation: recorderOf('operation', [registry]),
    job: recorderOf('job', [registry]),
  };
  addObserver({
    async around(work, run) {
      const started = performance.now();
      let outcome = 'ok';
      try {
        return await run();
      } catch (error) {
        outcome = outcomeOf(error);
        throw error;
      } finally {
        record[work.kind](work, String(work.status ?? outcome), (performance.now() - started) / 1000);
      }
    },
  });

  const server = createServer();
  return {
    async listen(measured) {
      const gauges = new Gauges(platform, registry, measured);
      server.on('request', ({ url = '' }, response) => {
        if (url.split('?')[0] !== '/metrics') return void response.writeHead(404).end();
        gauges
          .refresh()
          .then(() => registry.metrics())
          .then((text) => response.setHeader('content-type', registry.contentType).end(text))
          .catch(() => response.destroy());
      });
      const { INQUEST_METRICS_PORT: port, INQUEST_METRICS_HOST: host } = platform.config.env;
      await once(server.listen(port, host), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
        throw new Error(
          `Cannot serve metrics on ${host}:${port} (${code}). Each process needs its own INQUEST_METRICS_PORT.`,
        );
      });
    },
    close: () => server.close().closeAllConnections(),
  };
}
