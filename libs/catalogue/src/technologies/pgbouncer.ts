import { firstOf, max, min, rate, sum } from '../queries';
import { availability, serverDown, state, throughput } from '../signals';
import type { Technology } from '../technology';

const WAITING = [
  'pgbouncer_pools_client_waiting_connections',
  'pgbouncer_waiting_clients',
  'pgbouncer_pools_cl_waiting',
];
const OF_CLIENTS = 'database!="pgbouncer"';
const QUERIES = [
  'pgbouncer_stats_queries_pooled_total',
  'pgbouncer_stats_totals_queries_pooled_total',
  'pgbouncer_stats_queries_total',
  'pgbouncer_requests_total',
];

/** From prometheus-community/pgbouncer_exporter, and from the two exporters in Python, of which Debian ships one. */
export const pgbouncer: Technology = {
  id: 'pgbouncer',
  title: 'PgBouncer',
  reportedBy: 'pgbouncer_exporter, in Go or Python',
  recognisedBy: ['pgbouncer_up', ...WAITING],
  metrics: 'pgbouncer_',
  entity: { kind: 'proxy', layer: 'pooler', exporter: true, knownAs: ['postgresql', 'postgres'] },
  signals: {
    up: availability(min('pgbouncer_up')),
    queries: throughput(firstOf(...QUERIES.map((metric) => rate(metric, OF_CLIENTS))), { en: 'queries', zh: '查询量' }),
    waiting: state(
      firstOf(...WAITING.map((metric) => sum(metric, OF_CLIENTS))),
      'count',
      'clients that wait for a connection',
      '等待连接的客户端数',
      {
        by: ['database', 'user'],
        clients: ['user', 'database'],
      },
    ),
    servers: state(
      max('pgbouncer_databases_current_connections', 'host!=""'),
      'count',
      'connections to the server',
      '到服务器的连接数',
      {
        calls: { to: ['host'], port: ['port'], store: true },
      },
    ),
    paused: state(
      `${max('pgbouncer_databases_paused')} + ${max('pgbouncer_databases_disabled')}`,
      'none',
      'the paused or disabled state',
      '暂停或停用状态',
      { by: ['database'] },
    ),
    clients: state(
      `${firstOf(sum('pgbouncer_used_clients'), sum('pgbouncer_pools_client_active_connections'))} / ${max('pgbouncer_config_max_client_connections')}`,
      'ratio',
      'the share of max_client_conn in use',
      'max_client_conn 使用率',
    ),
  },
  causes: [
    serverDown('pgbouncer', 'PgBouncer', 'pgbouncer_up'),
    {
      code: 'pgbouncer.paused',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'paused', above: 1 }],
      felt: ['slow', 'failing'],
      title: { en: 'is paused', zh: '已暂停' },
      sentence: {
        en: 'The database {database} has been paused or disabled in {name} since {since}, so its clients wait for a connection.',
        zh: '自 {since} 起，{name} 中的数据库 {database} 被暂停或停用，其客户端只能等待连接。',
      },
      advice: { en: 'Run RESUME or ENABLE on the console of {name}.', zh: '在 {name} 的控制台执行 RESUME 或 ENABLE。' },
    },
    {
      code: 'pgbouncer.pool',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'waiting', above: 2, rose: 3 }],
      felt: ['slow', 'failing'],
      alerts: [...WAITING, 'pgbouncer_pools_client_maxwait_seconds'],
      title: { en: 'has exhausted its connection pool', zh: '连接池耗尽' },
      sentence: {
        en: 'The pool for {database} in {name} is exhausted: since {since}, {waiting} clients wait for a server connection.',
        zh: '{name} 中 {database} 的连接池已耗尽：自 {since} 起，有 {waiting} 个客户端在等待服务器连接。',
      },
      advice: {
        en: 'See which clients hold the server connections of {name} (SHOW SERVERS), and check its pool size.',
        zh: '查看哪些客户端占用了 {name} 的服务器连接（SHOW SERVERS），并检查连接池大小。',
      },
    },
    {
      code: 'pgbouncer.clients',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'clients', above: 0.92 }],
      felt: ['failing'],
      title: { en: 'is running out of client connections', zh: '客户端连接告急' },
      sentence: {
        en: 'Since {since}, {clients} of the client connections of {name} (max_client_conn) are taken.',
        zh: '自 {since} 起，{name} 的客户端连接（max_client_conn）已占用 {clients}。',
      },
      advice: {
        en: 'See who holds the connections of {name} (SHOW CLIENTS).',
        zh: '查看是谁占用了 {name} 的连接（SHOW CLIENTS）。',
      },
    },
  ],
};
