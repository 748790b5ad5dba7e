import { min, rate, requestSignals, timer } from '../queries';
import { state } from '../signals';
import type { CallSpec, Technology } from '../technology';

// When Prometheus adds its own `service` label, it renames Traefik's to `exported_service`.
const pool: CallSpec = { to: ['exported_service', 'service'] };
const failed = ['code=~"5.."'];
const PUBLIC = 'entrypoint!~"metrics|traefik"';

/** From Traefik's own metrics, in versions 2 and 3. */
export const traefik: Technology = {
  id: 'traefik',
  title: 'Traefik',
  reportedBy: 'its own metrics',
  recognisedBy: ['traefik_service_requests_total', 'traefik_entrypoint_requests_total'],
  metrics: 'traefik_',
  entity: { kind: 'proxy', layer: 'proxy' },
  signals: {
    ...requestSignals('entry', { ...timer('traefik_entrypoint_request_duration_seconds'), failed, only: PUBLIC }),
    ...requestSignals('pool', { ...timer('traefik_service_request_duration_seconds'), failed, calls: pool }),
    slotUp: state(min('traefik_service_server_up'), 'none', 'the health check', '健康检查', {
      bad: 'down',
      calls: { ...pool, slot: ['url'] },
    }),
    throttled: state(
      rate('traefik_entrypoint_requests_total', `code="429",${PUBLIC}`),
      'per_second',
      'requests refused with 429',
      '以 429 拒绝的请求',
    ),
    passedOn: state(
      rate('traefik_service_requests_total', 'code="429"'),
      'per_second',
      'answers of 429 from services',
      '服务返回的 429',
    ),
  },
  causes: [
    {
      code: 'traefik.server_down',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'slotUp', below: 0 }],
      felt: ['failing', 'slow'],
      alerts: ['traefik_service_server_up'],
      title: { en: 'is down', zh: '不可用' },
      sentence: {
        en: 'Traefik has marked {name} as down since {since}: it does not answer its health check.',
        zh: '自 {since} 起，Traefik 将 {name} 标记为不可用：它不响应健康检查。',
      },
      advice: {
        en: 'Check whether the process of {name} is running, frozen or overloaded.',
        zh: '检查 {name} 的进程是否在运行、是否卡死或过载。',
      },
    },
    {
      code: 'traefik.rate_limit',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'throttled', above: 1, rose: 5 }],
      unless: [{ signal: 'passedOn', above: 0.5 }],
      felt: ['failing'],
      title: { en: 'is at its rate limit', zh: '触发限流' },
      sentence: {
        en: 'Since {since}, a rate limit in {name} refuses requests with 429, at {throttled}.',
        zh: '自 {since} 起，{name} 的限流以 {throttled} 的频率用 429 拒绝请求。',
      },
      advice: {
        en: 'Check the rateLimit and inFlightReq middlewares of {name}.',
        zh: '检查 {name} 的 rateLimit 和 inFlightReq 中间件。',
      },
    },
  ],
};
