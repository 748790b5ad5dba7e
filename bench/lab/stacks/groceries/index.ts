// nginx → shopfront → Redis and, through nginx again, checkout → MariaDB, and RabbitMQ → picker. The services are Flask,
// and no metric says who calls whom. The rota service and its own Postgres stand by.
import { commonRules, probes } from '../../parts/exporters';
import { type AlertRule, defineStack, scrape } from '../../stack';
import { BLACKBOX_EXPORTER, BROKER, CACHE, NGINX, NODE_EXPORTER, REPLICAS, SHOP_DB, STAFF_DB, WEB } from './addresses';
import { scenarios } from './scenarios';
import { startGroceries } from './system';

/** What the MySQL exporter collects when it is given no flags. The process list is not among them. */
const DEFAULT_COLLECTORS = [
  'global_status',
  'global_variables',
  'slave_status',
  'info_schema.innodb_cmp',
  'info_schema.innodb_cmpmem',
  'info_schema.query_response_time',
];

const rules: AlertRule[] = [
  ...commonRules,
  {
    alert: 'HighLatency',
    expr: 'histogram_quantile(0.95, sum by (job, le) (rate(http_request_duration_seconds_bucket{job="shopfront"}[30s]))) > 0.3',
    summary: 'One request in twenty to {{ $labels.job }} takes over 300 ms',
  },
  {
    alert: 'HighErrorRate',
    expr: 'sum by (job) (rate(http_requests_total{job="shopfront",http_status=~"5.."}[30s])) / sum by (job) (rate(http_requests_total{job="shopfront"}[30s])) > 0.05',
    summary: 'Over 5% of requests to {{ $labels.job }} fail',
  },
  {
    alert: 'QueueTooLong',
    expr: 'rabbitmq_queue_messages > 40',
    summary: '{{ $labels.queue }} holds over 40 messages',
    severity: 'warning',
  },
  {
    alert: 'HighMemory',
    expr: 'process_resident_memory_bytes{job=~"shopfront|checkout|picker|rota"} > 250e6',
    summary: '{{ $labels.job }} at {{ $labels.instance }} holds over 250 MB',
    severity: 'warning',
  },
];

export const groceries = defineStack({
  start: startGroceries,
  scrapes: [
    scrape('nginx', [`${NGINX}:9113`]),
    ...Object.entries(REPLICAS).map(([job, targets]) => scrape(job, targets)),
    scrape('mysqld', [`${SHOP_DB}:9104`], { params: { 'collect[]': DEFAULT_COLLECTORS } }),
    scrape('postgres', [`${STAFF_DB}:9187`]),
    scrape('redis', [`${CACHE}:9121`]),
    scrape('rabbitmq', [`${BROKER}:15692`]),
    scrape('node', [NODE_EXPORTER]),
    probes('blackbox', BLACKBOX_EXPORTER, [`http://${WEB}/products/1`]),
  ],
  rules,
  scenarios,
});
