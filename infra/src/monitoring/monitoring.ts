import type { INestApplicationContext } from '@nestjs/common';
import type { Service } from '@inquest/contracts';
import { addObserver, MarkedMethods, MEASURES, type GaugeName, type Log, type GaugeValue } from '@inquest/runtime';
import type { Platform } from '../host/platform';
import { outcomeOf } from './outcome';

export interface Monitoring {
  listen(apps: INestApplicationContext[]): Promise<void>;
  close(): Promise<void>;
}

function logAllWork(log: Log): void {
  addObserver({
    async around(work, run) {
      const started = performance.now();
      const finish = (outcome: string): void => {
        const { kind, service, name, id, status } = work;
        const fields = {
          service,
          [kind]: name,
          [kind === 'job' ? 'jobId' : 'requestId']: id,
          outcome: status ?? outcome,
        };
        log.debug({ ...fields, ms: Math.round(performance.now() - started) }, 'Finished');
      };
      const result = await run().catch((error: unknown) => {
        finish(outcomeOf(error));
        throw error;
      });
      finish('ok');
      return result;
    },
  });
}

/** Loads only what the settings ask for. */
export async function startMonitoring(platform: Platform, services: readonly Service[]): Promise<Monitoring> {
  const { env } = platform.config;
  if (env.INQUEST_LOG_LEVEL === 'debug') logAllWork(platform.log);
  const metrics = env.INQUEST_METRICS_PORT ? (await import('./metrics')).startMetrics(platform) : undefined;
  const stopTracing =
    env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT
      ? (await import('./tracing')).startTracing(services, platform.log)
      : undefined;
  return {
    async listen(apps) {
      if (!metrics) return;
      const marked = apps.flatMap((app) =>
        app.get(MarkedMethods).all<GaugeName, () => Promise<GaugeValue[]>>(MEASURES),
      );
      await metrics.listen([
        ...(await import('./gauges')).platformGauges(platform, services),
        ...marked.map(({ mark, method }) => ({ ...mark, read: method })),
      ]);
    },
    async close() {
      metrics?.close();
      await stopTracing?.();
    },
  };
}
