// Traefik → boxoffice (Django) → MariaDB, Redis and, through Traefik again, pricing (Django).
// The newsletter service and its own MariaDB stand by.
import { commonRules, probes } from '../../parts/exporters';
import { type AlertRule, defineStack, scrape } from '../../stack';
import { BLACKBOX_EXPORTER, CACHE, MAILING_DB, NODE_EXPORTER, REPLICAS, TICKETS_DB, TRAEFIK } from './addresses';
import { scenarios } from './scenarios';
import { startTickets } from './system';

const rules: AlertRule[] = [
  ...commonRules,
  {
    alert: 'DjangoLatencyHigh',
    expr: 'histogram_quantile(0.95, sum by (job, le) (rate(django_http_requests_latency_seconds_by_view_method_bucket{job="boxoffice",view!~"health|prometheus.*"}[30s]))) > 0.2',
    summary: 'The p95 latency of {{ $labels.job }} is above 200 ms',
  },
  {
    alert: 'EdgeErrorRate',
    expr: 'sum(rate(traefik_entrypoint_requests_total{entrypoint="web",code=~"5.."}[30s])) / sum(rate(traefik_entrypoint_requests_total{entrypoint="web"}[30s])) > 0.04',
    summary: 'More than 4% of requests to the site fail',
  },
  {
    alert: 'TraefikServiceSlow',
    expr: 'sum by (service) (rate(traefik_service_request_duration_seconds_sum{service="boxoffice@file"}[30s])) / sum by (service) (rate(traefik_service_request_duration_seconds_count{service="boxoffice@file"}[30s])) > 0.3',
    summary: '{{ $labels.service }} takes more than 300 ms on average',
    severity: 'warning',
  },
  {
    alert: 'ProcessMemoryHigh',
    expr: 'process_resident_memory_bytes{job=~"boxoffice|pricing|newsletter"} > 300e6',
    summary: '{{ $labels.instance }} of {{ $labels.job }} uses more than 300 MB',
    severity: 'warning',
  },
  {
    alert: 'ProcessNearFileLimit',
    expr: 'process_open_fds / process_max_fds > 0.6',
    summary: '{{ $labels.instance }} of {{ $labels.job }} has used 60% of its file descriptors',
    severity: 'warning',
  },
];

export const tickets = defineStack({
  start: startTickets,
  scrapes: [
    scrape('edge', [TRAEFIK.metrics]),
    ...Object.entries(REPLICAS).map(([service, addresses]) => scrape(service, addresses)),
    scrape('mysql', [`${TICKETS_DB}:9104`, `${MAILING_DB}:9104`]),
    scrape('seatmaps', [`${CACHE}:9121`]),
    scrape('node', [NODE_EXPORTER]),
    probes('uptime', BLACKBOX_EXPORTER, [`http://${TRAEFIK.web}/events/1`]),
  ],
  rules,
  scenarios,
});
