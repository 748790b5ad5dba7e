import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { noisy, Recording, startAlertmanager, startPrometheus } from '@inquest/testing';

const CALLS = {
  storefront: ['checkout', 'search'],
  checkout: ['payments', 'stock'],
  search: ['stock'],
  payments: [],
  stock: [],
};
const USUAL_SECONDS = { storefront: 0.12, checkout: 0.07, search: 0.03, payments: 0.025, stock: 0.01 };
const SLOWED = ['payments', 'checkout', 'storefront'];
const ONSET = -300;
const DURATION = 'http_server_request_duration_seconds';

export interface SlowShop {
  /** Prometheus, behind a gate. */
  prometheusUrl: string;
  alertmanagerUrl: string;
  onset: Date;
  /** Keeps range queries waiting until the function that it gives is called, to hold a diagnosis in its middle. */
  hold(): () => void;
  stop(): Promise<void>;
}

function record(zero: number): Recording {
  const recording = new Recording(zero, { from: -2400, to: 0, interval: 15 });
  const latencyOf = (name: string) => (second: number) =>
    USUAL_SECONDS[name as keyof typeof CALLS] + (second >= ONSET && SLOWED.includes(name) ? 0.8 : 0);
  for (const [service, callees] of Object.entries(CALLS)) {
    const labels = { job: service, service };
    recording.histogram(DURATION, labels, noisy(20, service), noisy(latencyOf(service), service));
    for (const callee of callees) {
      const call = { ...labels, server_address: callee };
      recording.histogram(
        'http_client_request_duration_seconds',
        call,
        noisy(20, callee),
        noisy(latencyOf(callee), callee),
      );
    }
  }
  return recording;
}

/** A real Prometheus whose history has `payments` slow for five minutes, and whose rule on `storefront` tells a real Alertmanager. */
export async function startSlowShop(): Promise<SlowShop> {
  const zero = Math.floor(Date.now() / 1000);
  const alertmanager = await startAlertmanager();
  const rule = {
    alert: 'StorefrontSlow',
    expr: `histogram_quantile(0.9, sum by (le, service) (rate(${DURATION}_bucket{service="storefront"}[5m]))) > 0.5`,
    labels: { severity: 'critical' },
    annotations: { summary: 'Pages of the storefront take over 500 ms' },
  };
  const prometheus = await startPrometheus({
    openMetrics: record(zero).openMetrics,
    rules: { groups: [{ name: 'shop', interval: '1s', rules: [rule] }] },
    config: { alerting: { alertmanagers: [{ static_configs: [{ targets: [new URL(alertmanager.url).host] }] }] } },
    flags: ['--rules.alert.resend-delay=1s'],
  });

  let open = Promise.resolve();
  const gate = createServer(async (incoming, outgoing) => {
    if (incoming.url?.includes('query_range')) await open;
    const { method, headers } = incoming;
    const forwarded = request(prometheus.url + incoming.url, { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  }).listen(0, '127.0.0.1');
  await once(gate, 'listening');

  return {
    prometheusUrl: `http://127.0.0.1:${(gate.address() as AddressInfo).port}`,
    alertmanagerUrl: alertmanager.url,
    onset: new Date((zero + ONSET) * 1000),
    hold() {
      let release = (): void => undefined;
      open = new Promise((resolve) => (release = resolve));
      return release;
    },
    async stop() {
      gate.close().closeAllConnections();
      await Promise.all([prometheus.stop(), alertmanager.stop()]);
    },
  };
}
