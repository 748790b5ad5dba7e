import { min, requestSignals } from '../queries';
import { state } from '../signals';
import type { Technology } from '../technology';

const RELOADED = 'nginx_ingress_controller_config_last_reload_successful';
const requests = {
  count: 'nginx_ingress_controller_requests',
  time: 'nginx_ingress_controller_request_duration_seconds_sum',
  failed: ['status=~"5.."'],
};

/** From the controller of kubernetes/ingress-nginx. */
export const ingressNginx: Technology = {
  id: 'ingress-nginx',
  title: 'ingress-nginx',
  reportedBy: 'its controller',
  recognisedBy: [requests.count, RELOADED],
  metrics: 'nginx_ingress_controller_',
  entity: { kind: 'proxy', layer: 'proxy' },
  signals: {
    // When Prometheus adds its own `service` label, it renames the Ingress's to `exported_service`.
    ...requestSignals('pool', { ...requests, only: 'ingress!=""', calls: { to: ['exported_service', 'service'] } }),
    reloaded: state(min(RELOADED), 'none', 'the last reload', '最近一次重新加载', { bad: 'down' }),
  },
  causes: [
    {
      code: 'ingress-nginx.reload_failed',
      check: 'mismatch',
      fault: 'errors',
      when: [{ signal: 'reloaded', below: 0 }],
      felt: ['failing'],
      alerts: [RELOADED],
      title: { en: 'cannot load its configuration', zh: '无法加载配置' },
      sentence: {
        en: '{name} has failed to load its configuration since {since}, and still routes by the old one.',
        zh: '自 {since} 起 {name} 加载配置失败，仍按旧配置转发。',
      },
      advice: {
        en: 'The log of {name} gives the line that nginx refuses. Correct the Ingress or snippet that it comes from.',
        zh: '{name} 的日志给出了被 nginx 拒绝的配置行。修正它所来自的 Ingress 或配置片段。',
      },
    },
  ],
};
