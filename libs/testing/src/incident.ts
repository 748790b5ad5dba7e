import type { InquestClient } from '@inquest/client';
import type { AlertInput, DiagnosticEvent } from '@inquest/contracts';
import { startPrometheus, type MonitoringServer } from '@inquest/programs';
import { noisy, Recording } from './recording';

export interface RecordedIncident {
  prometheus: MonitoringServer;
  alert: AlertInput;
}

/**
 * Starts a real Prometheus in which `web` calls `orders` and `search`, `orders` calls `billing`, and `billing` became
 * slow.
 */
export async function startSlowBilling(
  now = Math.floor(Date.now() / 1000),
  { lasts = Infinity, period = { from: -2400, to: 600, interval: 15 } } = {},
): Promise<RecordedIncident> {
  const recording = new Recording(now - 600, period);
  const latency = (normal: number, affected: boolean) => (second: number) =>
    normal + (affected && second >= 0 && second < lasts ? 0.8 : 0);
  const services = {
    web: latency(0.09, true),
    orders: latency(0.05, true),
    billing: latency(0.02, true),
    search: latency(0.03, false),
  };
  for (const [service, mean] of Object.entries(services)) {
    recording.histogram('http_server_request_duration_seconds', { service }, noisy(20, service), noisy(mean, service));
  }
  for (const [service, callee] of [
    ['web', 'orders'],
    ['web', 'search'],
    ['orders', 'billing'],
  ] as const) {
    recording.histogram(
      'http_client_request_duration_seconds',
      { service, server_address: callee },
      noisy(20, callee),
      noisy(services[callee], callee),
    );
  }
  const alert = {
    labels: { alertname: 'WebSlow', service: 'web', severity: 'critical' },
    annotations: { summary: 'web is slow' },
    startsAt: new Date((now - 420) * 1000).toISOString(),
  };
  return { alert, prometheus: await startPrometheus({ openMetrics: recording.openMetrics }) };
}

/** Follows a diagnosis from `after` until it has nothing more running. */
export async function readEvents(
  client: InquestClient,
  id: string,
  after = 0,
): Promise<(DiagnosticEvent & { sequence: number | null })[]> {
  const events = [];
  for await (const { sequence, event } of client.follow(id, { after })) events.push({ ...event, sequence });
  return events;
}
