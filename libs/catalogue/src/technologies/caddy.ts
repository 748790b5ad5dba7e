import { min, requestSignals, timer } from '../queries';
import { state } from '../signals';
import type { Technology } from '../technology';

const DURATION = 'caddy_http_request_duration_seconds';
const HEALTHY = 'caddy_reverse_proxy_upstreams_healthy';

/** From Caddy's own metrics. They count requests by handler, and not by upstream. */
export const caddy: Technology = {
  id: 'caddy',
  title: 'Caddy',
  reportedBy: 'its own metrics',
  recognisedBy: [`${DURATION}_count`, HEALTHY],
  metrics: 'caddy_',
  entity: { kind: 'proxy', layer: 'proxy' },
  signals: {
    ...requestSignals('entry', { ...timer(DURATION), failed: ['code=~"5.."'], only: 'handler!="metrics"' }),
    slotUp: state(min(HEALTHY), 'none', 'the health check', '健康检查', {
      bad: 'down',
      calls: { to: ['upstream'], slot: ['upstream'] },
    }),
  },
  causes: [
    {
      code: 'caddy.server_down',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'slotUp', below: 0 }],
      felt: ['failing', 'slow'],
      alerts: [HEALTHY],
      title: { en: 'is down', zh: '不可用' },
      sentence: {
        en: 'Caddy has marked {name} as down since {since}: it fails its health check.',
        zh: '自 {since} 起，Caddy 将 {name} 标记为不可用：它未通过健康检查。',
      },
      advice: {
        en: 'Check whether the process of {name} is running, frozen or overloaded.',
        zh: '检查 {name} 的进程是否在运行、是否卡死或过载。',
      },
    },
  ],
};
