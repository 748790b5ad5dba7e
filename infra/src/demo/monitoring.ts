import type { AlertmanagerOptions, PrometheusOptions } from '@inquest/programs';
import { FRONT, STORE } from './shop/layout';
import type { Shop } from './shop/shop';

const REQUESTS = 'http_server_request_duration_seconds';
const rateAtFront = (series: string, filter = ''): string =>
  `rate(${REQUESTS}_${series}{service="${FRONT}"${filter}}[10s])`;

/** These rules watch only what customers see, so they do not give away which part is broken. */
const RULES = [
  {
    alert: 'ShopSlow',
    expr: `histogram_quantile(0.75, sum by (service, le) (${rateAtFront('bucket')})) > 0.25`,
    annotations: { summary: 'A quarter of the requests to the shop take more than 250 ms' },
  },
  {
    alert: 'ShopErrors',
    expr: `sum by (service) (${rateAtFront('count', ', http_response_status_code=~"5.."')}) / sum by (service) (${rateAtFront('count')}) > 0.1`,
    annotations: { summary: 'More than 10% of the requests to the shop fail' },
  },
];

/** Each target is labelled with the address that it would have on a real network, not with its local port. */
const scrape = (job: string, port: number, labels: { instance: string; service?: string }): object => ({
  job_name: job,
  static_configs: [{ targets: [`127.0.0.1:${port}`], labels }],
});

function scrapesOf({ services, store, proxy }: Shop['ports']): object[] {
  const scrapes = Object.entries(services).map(([service, port]) =>
    scrape(service, port, { service, instance: `${service}:8080` }),
  );
  if (proxy) scrapes.push(scrape('haproxy', proxy, { instance: 'haproxy:8405' }));
  if (store) {
    scrapes.push({
      ...scrape(STORE, store, { instance: `${STORE}:9187` }),
      // The exporter runs several queries for each scrape.
      scrape_interval: '2s',
      metric_relabel_configs: [
        { source_labels: ['server'], regex: '.+', target_label: 'server', replacement: `${STORE}:5432` },
      ],
    });
  }
  return scrapes;
}

/** Everything is far quicker than in production, so that a whole incident fits in two minutes. */
export function prometheusFor(ports: Shop['ports'], alertmanagerUrl: string): PrometheusOptions {
  return {
    config: {
      global: { scrape_interval: '1s', evaluation_interval: '1s' },
      alerting: { alertmanagers: [{ timeout: '5s', static_configs: [{ targets: [new URL(alertmanagerUrl).host] }] }] },
      scrape_configs: scrapesOf(ports),
    },
    rules: {
      groups: [
        { name: 'shop', rules: RULES.map((rule) => ({ ...rule, for: '15s', labels: { severity: 'critical' } })) },
      ],
    },
  };
}

export function alertmanagerFor(inquestUrl: string, key: string): AlertmanagerOptions {
  const webhook = {
    url: `${inquestUrl}/v1/ingest/alertmanager`,
    send_resolved: true,
    max_alerts: 100,
    http_config: { authorization: { credentials: key } },
  };
  return {
    config: {
      route: { receiver: 'inquest', group_by: ['alertname'], group_wait: '1s', group_interval: '10s' },
      receivers: [{ name: 'inquest', webhook_configs: [webhook] }],
    },
  };
}
