import { max, min, rate, requestSignals } from '../queries';
import { state } from '../signals';
import type { CallSpec, Technology } from '../technology';

const pool: CallSpec = { to: ['envoy_cluster_name'] };
// An Istio sidecar names these labels differently, so it is not taken for a proxy of its own.
const PUBLIC = 'envoy_http_conn_manager_prefix!~"|admin|stats|eg-(ready|stats)-http"';
const UPSTREAM = 'envoy_cluster_name!~"|xds_cluster|prometheus_stats"';
const failed = ['envoy_response_code_class="5"'];

/** From Envoy's /stats/prometheus, with its default tags. */
export const envoy: Technology = {
  id: 'envoy',
  title: 'Envoy',
  reportedBy: 'its own metrics',
  recognisedBy: ['envoy_cluster_upstream_rq_xx', 'envoy_http_downstream_rq_xx', 'envoy_cluster_membership_healthy'],
  metrics: 'envoy_',
  entity: { kind: 'proxy', layer: 'proxy' },
  signals: {
    ...requestSignals('entry', {
      count: 'envoy_http_downstream_rq_xx',
      time: 'envoy_http_downstream_rq_time_sum',
      perSecond: 1000,
      failed,
      only: PUBLIC,
    }),
    ...requestSignals('pool', {
      count: 'envoy_cluster_upstream_rq_xx',
      time: 'envoy_cluster_upstream_rq_time_sum',
      perSecond: 1000,
      failed,
      only: UPSTREAM,
      calls: pool,
    }),
    healthy: state(
      `${min('envoy_cluster_membership_healthy', UPSTREAM)} / clamp_min(${max('envoy_cluster_membership_total', UPSTREAM)}, 1)`,
      'ratio',
      'the share of hosts that are healthy',
      '健康主机的比例',
      { bad: 'down', calls: pool },
    ),
    refused: state(
      rate('envoy_cluster_upstream_cx_connect_fail', UPSTREAM),
      'per_second',
      'failed connections',
      '失败的连接',
      { calls: pool },
    ),
    overflow: state(
      rate('envoy_cluster_upstream_rq_pending_overflow', UPSTREAM),
      'per_second',
      'requests refused by the circuit breaker',
      '被熔断器拒绝的请求',
      { by: ['envoy_cluster_name'] },
    ),
  },
  causes: [
    {
      code: 'envoy.hosts_down',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'healthy', below: 0.75, fell: 1.3 }],
      felt: ['failing', 'slow'],
      alerts: ['envoy_cluster_membership_healthy', 'envoy_cluster_upstream_cx_none_healthy'],
      title: { en: 'is down', zh: '不可用' },
      sentence: {
        en: 'Since {since}, Envoy counts {healthy} of its hosts as healthy, against {healthy.usual} before.',
        zh: '自 {since} 起 Envoy 认为健康的主机占 {healthy}，此前为 {healthy.usual}。',
      },
      advice: {
        en: 'Read /clusters on Envoy’s admin port to see which hosts of {name} are out, and check that they are running.',
        zh: '在 Envoy 管理端口的 /clusters 中查看 {name} 的哪些主机被摘除，并检查它们是否在运行。',
      },
    },
    {
      code: 'envoy.unreachable',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'refused', above: 0.5, rose: 10 }],
      felt: ['failing', 'slow'],
      alerts: ['envoy_cluster_upstream_cx_connect_fail'],
      title: { en: 'is not accepting connections', zh: '不接受连接' },
      sentence: {
        en: 'Since {since}, Envoy’s connections to {name} fail at {refused}.',
        zh: '自 {since} 起，Envoy 到 {name} 的连接以 {refused} 的速度失败。',
      },
      advice: {
        en: 'Check that {name} is running, and listens on the port that Envoy uses.',
        zh: '检查 {name} 是否在运行，以及是否监听 Envoy 使用的端口。',
      },
    },
    {
      code: 'envoy.circuit_breaker',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'overflow', above: 0.5, rose: 5 }],
      felt: ['failing'],
      // A slow upstream also fills the breaker.
      weak: true,
      alerts: ['envoy_cluster_upstream_rq_pending_overflow', 'envoy_cluster_upstream_cx_overflow'],
      title: { en: 'has an open circuit breaker', zh: '熔断器已打开' },
      sentence: {
        en: 'Since {since}, the circuit breaker of {name} refuses requests to {envoy_cluster_name}, at {overflow}.',
        zh: '自 {since} 起，{name} 的熔断器以 {overflow} 的速度拒绝发往 {envoy_cluster_name} 的请求。',
      },
      advice: {
        en: 'Check whether {envoy_cluster_name} has slowed down. If not, raise its max_pending_requests and max_requests.',
        zh: '检查 {envoy_cluster_name} 是否变慢。如果没有，提高其 max_pending_requests 和 max_requests。',
      },
    },
  ],
};
