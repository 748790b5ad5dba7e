// HAProxy → tracking-web → shipments → Postgres, geocoder → Redis, and RabbitMQ → label-printer. All the services are
// Node with OpenTelemetry. The invoice-exporter service and its own Postgres stand by.
import { commonRules, probes } from '../../parts/exporters';
import { type AlertRule, defineStack, scrape } from '../../stack';
import { BLACKBOX_EXPORTER, BROKER, HAPROXY, HOSTS, LEDGER, NODE_EXPORTER, POSTCODES, WAREHOUSE } from './addresses';
import { scenarios } from './scenarios';
import { startParcels } from './system';

const rules: AlertRule[] = [
  ...commonRules,
  {
    alert: 'SlowRequests',
    expr: 'histogram_quantile(0.9, sum by (job, le) (rate(http_server_request_duration_bucket{job="tracking-web"}[30s]))) > 0.2',
    summary: 'The p90 latency of {{ $labels.job }} is above 200 ms',
  },
  {
    alert: 'BackendErrors',
    expr: 'sum by (proxy) (rate(haproxy_backend_http_responses_total{code="5xx"}[30s])) / sum by (proxy) (rate(haproxy_backend_http_responses_total[30s])) > 0.05',
    summary: 'More than 5% of the responses of {{ $labels.proxy }} are errors',
  },
  {
    alert: 'QueueBacklog',
    expr: 'rabbitmq_queue_messages_ready > 40',
    summary: 'More than 40 messages wait in {{ $labels.queue }}',
    severity: 'warning',
  },
  {
    alert: 'HeapLarge',
    expr: 'sum by (job, instance) (v8js_memory_heap_used) > 200e6',
    summary: 'The heap of {{ $labels.job }} at {{ $labels.instance }} is above 200 MB',
    severity: 'warning',
  },
];

export const parcels = defineStack({
  start: startParcels,
  scrapes: [
    scrape('lb', [HAPROXY.metrics]),
    ...Object.entries(HOSTS).map(([service, hosts]) =>
      scrape(
        service,
        hosts.map((host) => `${host}:9464`),
      ),
    ),
    scrape('ledger-db', [`${LEDGER}:9187`]),
    scrape('warehouse-db', [`${WAREHOUSE}:9187`]),
    scrape('postcodes', [`${POSTCODES}:9121`]),
    scrape('broker', [`${BROKER}:15692`]),
    scrape('machines', [NODE_EXPORTER]),
    probes('synthetics', BLACKBOX_EXPORTER, [`http://${HAPROXY.web}/track/1`]),
  ],
  rules,
  scenarios,
});
