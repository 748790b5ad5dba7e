import { min, rate } from '../queries';
import { availability, serverDown, state, throughput } from '../signals';
import type { Technology } from '../technology';

/** From nginx/nginx-prometheus-exporter, which reads stub_status. That has no statuses, times or upstreams. */
export const nginx: Technology = {
  id: 'nginx',
  title: 'nginx',
  reportedBy: 'nginx-prometheus-exporter',
  recognisedBy: ['nginx_up'],
  metrics: 'nginx_(up|connections_|http_requests_total|exporter_)|nginxexporter_',
  entity: { kind: 'proxy', layer: 'proxy', exporter: true },
  signals: {
    up: availability(min('nginx_up')),
    requests: throughput(rate('nginx_http_requests_total'), { en: 'traffic', zh: '请求量' }),
    dropped: state(
      `${rate('nginx_connections_accepted')} - ${rate('nginx_connections_handled')}`,
      'per_second',
      'dropped connections',
      '被丢弃的连接',
    ),
  },
  causes: [
    serverDown('nginx', 'nginx', 'nginx_up'),
    {
      code: 'nginx.connections',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'dropped', above: 0.2, rose: 5 }],
      felt: ['failing', 'slow'],
      alerts: ['nginx_connections_handled'],
      title: { en: 'is out of connections', zh: '连接数耗尽' },
      sentence: {
        en: '{name} is at its limit of connections (worker_connections): since {since} it drops new ones, at {dropped}.',
        zh: '{name} 已达到连接上限（worker_connections）：自 {since} 起以 {dropped} 的频率丢弃新连接。',
      },
      advice: {
        en: 'See who holds the connections of {name}, or raise worker_connections.',
        zh: '查看是谁占用了 {name} 的连接，或提高 worker_connections。',
      },
    },
  ],
};
