// Caddy → rider-api → Postgres and its standby, stations → MongoDB, and fares → the standby. All the services are Go
// with client_golang. The city-reports service and its own Postgres stand by.
import { commonRules, probes } from '../../parts/exporters';
import { type AlertRule, defineStack, scrape } from '../../stack';
import {
  addressesOf,
  BLACKBOX_EXPORTER,
  CADDY,
  FLEET,
  HOSTS,
  INSIGHTS,
  MEMBERS,
  MEMBERS_STANDBY,
  NODE_EXPORTER,
  type Service,
} from './addresses';
import { scenarios } from './scenarios';
import { startBikes } from './system';

const rules: AlertRule[] = [
  ...commonRules,
  {
    alert: 'RiderLatency',
    expr: 'histogram_quantile(0.9, sum by (job, le) (rate(http_request_duration_seconds_bucket{job="rider-api"}[30s]))) > 0.35',
    summary: 'The p90 latency of {{ $labels.job }} is above 350 ms',
  },
  {
    alert: 'MapSlow',
    expr: 'histogram_quantile(0.9, sum by (job, le) (rate(http_request_duration_seconds_bucket{job="rider-api",handler="/map"}[30s]))) > 0.1',
    summary: 'The map takes {{ $labels.job }} more than 100 ms at p90',
    severity: 'warning',
  },
  {
    alert: 'SiteErrors',
    expr: 'sum by (server) (rate(caddy_http_request_duration_seconds_count{server="riders",code=~"5.."}[30s])) / sum by (server) (rate(caddy_http_request_duration_seconds_count{server="riders"}[30s])) > 0.05',
    summary: 'More than 5% of the requests to {{ $labels.server }} fail',
  },
  {
    alert: 'MemoryHigh',
    expr: 'process_resident_memory_bytes{job=~"rider-api|stations|fares|city-reports"} > 180e6',
    summary: '{{ $labels.instance }} of {{ $labels.job }} uses more than 180 MB',
    severity: 'warning',
  },
];

export const bikes = defineStack({
  start: startBikes,
  scrapes: [
    scrape('front-door', [CADDY.admin]),
    ...Object.keys(HOSTS).map((service) => scrape(service, addressesOf(service as Service))),
    scrape('members-rw', [`${MEMBERS}:9187`]),
    scrape('members-ro', [`${MEMBERS_STANDBY}:9187`]),
    scrape('insights', [`${INSIGHTS}:9187`]),
    scrape('fleet', [`${FLEET}:9001`]),
    scrape('servers', [NODE_EXPORTER]),
    probes('outside-in', BLACKBOX_EXPORTER, [`http://${CADDY.riders}/map/1`]),
  ],
  rules,
  scenarios,
});
