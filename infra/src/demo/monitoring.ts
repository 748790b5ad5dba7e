import type { AlertmanagerOptions, PrometheusOptions } from '@inquest/programs';
import { FRONT } from './shop/layout';

const REQUESTS = 'http_server_request_duration_seconds';
const rateAtFront = (series: string, filter = ''): string =>
  `rate(${REQUESTS}_${series}{service="${FRONT}"${filter}}[10s])`;

/** They watch only what customers see, and so say nothing of which service is at fault. */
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

/** Everything is far quicker than in production, so that a whole incident fits in two minutes. */
export function prometheusFor(ports: Record<string, number>, alertmanagerUrl: string): PrometheusOptions {
  return {
    config: {
      global: { scrape_interval: '1s', evaluation_interval: '1s' },
      alerting: { alertmanagers: [{ timeout: '5s', static_configs: [{ targets: [new URL(alertmanagerUrl).host] }] }] },
      scrape_configs: Object.entries(ports).map(([service, port]) => ({
        job_name: service,
        static_configs: [{ targets: [`127.0.0.1:${port}`], labels: { service } }],
      })),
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
