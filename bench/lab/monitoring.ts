import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { startAlertmanager, startPrometheus } from '@inquest/programs';
import type { WebhookAlert } from './case';
import type { Site } from './site';
import type { Stack } from './stack';

/** The Prometheus that watches a stack, and the pages that its Alertmanager has sent. */
export class Monitoring {
  constructor(
    readonly url: string,
    readonly pages: WebhookAlert[],
  ) {}

  async api<Data>(path: string, method = 'GET'): Promise<{ data: Data }> {
    const response = await fetch(`${this.url}/api/v1/${path}`, { method });
    if (!response.ok) throw new Error(`Prometheus refused ${path}: ${await response.text()}`);
    return (await response.json()) as { data: Data };
  }

  /** The value of an expression to three digits, or "absent". */
  async read(query: string): Promise<string> {
    const { data } = await this.api<{ result: { value: [number, string] }[] }>(
      `query?${new URLSearchParams({ query })}`,
    );
    const [first] = data.result;
    return first ? String(Number(Number(first.value[1]).toPrecision(3))) : 'absent';
  }

  /** The alerts that are pending or firing. */
  async activeAlerts(): Promise<Pick<WebhookAlert, 'labels'>[]> {
    return (await this.api<{ alerts: WebhookAlert[] }>('alerts')).data.alerts;
  }
}

async function receivePages(site: Site, pages: WebhookAlert[]): Promise<string> {
  const server = createServer(async (request, response) => {
    pages.push(...((await json(request)) as { alerts: WebhookAlert[] }).alerts);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  site.atEnd(() => server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** `webhooks` are more entries of Alertmanager's `webhook_configs`. */
export async function startMonitoring(site: Site, stack: Stack, webhooks: object[]): Promise<Monitoring> {
  const pages: WebhookAlert[] = [];
  const own = { url: await receivePages(site, pages), send_resolved: false };
  const alertmanager = await startAlertmanager({
    config: {
      route: { receiver: 'lab', group_by: ['...'], group_wait: '0s', group_interval: '2s' },
      receivers: [{ name: 'lab', webhook_configs: [own, ...webhooks] }],
    },
  });
  site.atEnd(alertmanager.stop);

  const rules = stack.rules.map(({ alert, expr, summary, severity = 'critical' }) => ({
    alert,
    expr,
    for: '10s',
    labels: { severity },
    annotations: { summary },
  }));
  const prometheus = await startPrometheus({
    config: {
      global: { scrape_interval: '5s', scrape_timeout: '4s', evaluation_interval: '5s' },
      alerting: { alertmanagers: [{ static_configs: [{ targets: [new URL(alertmanager.url).host] }] }] },
      scrape_configs: stack.scrapes,
    },
    rules: { groups: [{ name: 'alerts', rules }] },
    flags: ['--web.enable-admin-api'],
  });
  site.atEnd(prometheus.stop);
  return new Monitoring(prometheus.url, pages);
}
