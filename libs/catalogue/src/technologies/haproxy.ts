import { firstOf, max, requestSignals, sum } from '../queries';
import type { CallSpec, Technology } from '../technology';

const pool: CallSpec = { to: ['proxy', 'backend'] };
const slot: CallSpec = { ...pool, slot: ['server'] };

/** From HAProxy's built-in exporter. The retired haproxy_exporter says `backend` for `proxy`. */
export const haproxy: Technology = {
  id: 'haproxy',
  title: 'HAProxy',
  reportedBy: 'its own metrics, or haproxy_exporter',
  recognisedBy: ['haproxy_server_http_responses_total', 'haproxy_backend_status', 'haproxy_up'],
  metrics: 'haproxy_',
  entity: { kind: 'proxy', layer: 'proxy' },
  signals: {
    ...requestSignals('entry', { count: 'haproxy_frontend_http_responses_total', failed: ['code="5xx"'] }),
    ...requestSignals('pool', { count: 'haproxy_server_http_responses_total', failed: ['code="5xx"'], calls: pool }),
    // The back end's count includes the 503 and 504 that HAProxy itself sends when no server answers.
    ...requestSignals('backend', {
      count: 'haproxy_backend_http_responses_total',
      failed: ['code="5xx"'],
      calls: pool,
    }),
    slotUp: {
      query: firstOf(`1 - ${max('haproxy_server_status', 'state="DOWN"')}`, max('haproxy_server_up')),
      calls: slot,
      role: 'state',
      unit: 'none',
      bad: 'down',
      name: { en: 'the health check', zh: '健康检查' },
    },
    slotInService: {
      query: `1 - ${max('haproxy_server_status', 'state=~"MAINT|DRAIN"')}`,
      calls: pool,
      role: 'state',
      unit: 'none',
      bad: 'down',
      name: { en: 'servers in service', zh: '服务器是否在用' },
    },
    activeSlots: {
      query: max('haproxy_backend_active_servers'),
      calls: pool,
      role: 'state',
      unit: 'count',
      bad: 'down',
      name: { en: 'servers in use', zh: '在用的服务器数' },
    },
    queued: {
      query: sum('haproxy_backend_current_queue'),
      calls: pool,
      role: 'state',
      unit: 'count',
      name: { en: 'requests in the queue', zh: '排队的请求数' },
    },
    sessions: {
      query: `${max('haproxy_frontend_current_sessions')} / (${max('haproxy_frontend_limit_sessions')} > 0)`,
      by: ['proxy'],
      role: 'state',
      unit: 'ratio',
      name: { en: 'the share of maxconn in use', zh: 'maxconn 使用率' },
    },
  },
  causes: [
    {
      code: 'haproxy.server_down',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'slotUp', below: 0 }],
      felt: ['failing', 'slow'],
      alerts: ['haproxy_server_status', 'haproxy_server_up', 'haproxy_backend_active_servers'],
      title: { en: 'is down', zh: '不可用' },
      sentence: {
        en: 'HAProxy has marked {name} as down since {since}: it does not answer its health check.',
        zh: '自 {since} 起，HAProxy 将 {name} 标记为不可用：它不响应健康检查。',
      },
      advice: {
        en: 'Check whether the process of {name} is running, frozen or overloaded.',
        zh: '检查 {name} 的进程是否在运行、是否卡死或过载。',
      },
    },
    {
      code: 'haproxy.servers_disabled',
      check: 'mismatch',
      fault: 'down',
      when: [
        { signal: 'slotInService', below: 0 },
        { signal: 'activeSlots', fell: 2 },
      ],
      onCaller: true,
      felt: ['failing', 'slow'],
      title: { en: 'has servers out of service', zh: '服务器被停用' },
      sentence: {
        en: 'Since {since}, servers behind {name} are disabled for maintenance or draining: {activeSlots} are in use, against {activeSlots.usual} before.',
        zh: '自 {since} 起，{name} 后面的服务器因维护或排空被停用：在用 {activeSlots} 台，此前为 {activeSlots.usual} 台。',
      },
      advice: { en: 'Put the servers of {name} back in service.', zh: '重新启用 {name} 的服务器。' },
    },
    {
      code: 'haproxy.maxconn',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'sessions', above: 0.95 }],
      felt: ['slow', 'failing'],
      alerts: ['haproxy_frontend_current_sessions'],
      title: { en: 'is at its limit of connections', zh: '连接数达到上限' },
      sentence: {
        en: 'Since {since}, the front end {proxy} of {name} uses {sessions} of its connection limit (maxconn), so new clients wait.',
        zh: '自 {since} 起，{name} 的前端 {proxy} 已用掉连接上限（maxconn）的 {sessions}，新的客户端只能等待。',
      },
      advice: {
        en: 'See who holds the connections of {name}, or raise its maxconn.',
        zh: '查看是谁占用了 {name} 的连接，或提高其 maxconn。',
      },
    },
    {
      code: 'haproxy.queue',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'queued', above: 3, rose: 3 }],
      onCaller: true,
      felt: ['slow', 'failing'],
      weak: true,
      alerts: ['haproxy_backend_current_queue'],
      title: { en: 'is queueing requests', zh: '请求在排队' },
      sentence: {
        en: 'Since {since}, {queued} requests wait in the queue of {name}, because its servers are at their connection limit (maxconn).',
        zh: '自 {since} 起，有 {queued} 个请求在 {name} 中排队，因为其服务器已达到连接上限（maxconn）。',
      },
      advice: {
        en: 'Check the maxconn of the servers in {name}, and how long they take to answer.',
        zh: '检查 {name} 中各服务器的 maxconn 及其响应时间。',
      },
    },
  ],
};
