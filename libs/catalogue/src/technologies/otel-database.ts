import { firstOf, max, requestSignals, sum, timer } from '../queries';
import { state } from '../signals';
import type { CallSpec, Technology } from '../technology';

const DURATIONS = ['db_client_operation_duration_seconds', 'db_client_operation_duration'];
const PENDING = ['db_client_connection_pending_requests', 'db_client_connections_pending_requests'];
const POOL = ['db_client_connection_pool_name', 'pool_name'];

const calls: CallSpec = {
  to: ['peer_service', 'server_address', 'net_peer_name'],
  port: ['server_port', 'net_peer_port'],
  system: ['db_system_name', 'db_system'],
  store: true,
};

/** OpenTelemetry's conventions for database clients and their pools, in the singular of today and the plural of before. */
export const otelDatabase: Technology = {
  id: 'otel-database',
  title: 'OpenTelemetry database clients',
  reportedBy: 'OpenTelemetry SDKs',
  recognisedBy: [...DURATIONS.map((name) => `${name}_count`), ...PENDING, 'db_client_connections_usage'],
  metrics: 'db_client_',
  entity: { kind: 'service', layer: 'service' },
  signals: {
    ...Object.fromEntries(
      DURATIONS.flatMap((name, index) =>
        Object.entries(requestSignals(`query${index}`, { ...timer(name), failed: ['error_type!=""'], calls })),
      ),
    ),
    waiting: state(
      firstOf(...PENDING.map((metric) => sum(metric))),
      'count',
      'requests that wait for a connection',
      '等待连接的请求数',
    ),
    open: state(
      firstOf(max('db_client_connection_count'), max('db_client_connections_usage')),
      'count',
      'connections to the store',
      '到存储的连接数',
      {
        calls: { to: POOL, store: true },
      },
    ),
  },
  causes: [
    {
      code: 'otel-database.pool',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'waiting', above: 2, rose: 3 }],
      felt: ['slow', 'failing'],
      alerts: PENDING,
      title: { en: 'its connection pool is exhausted', zh: '连接池耗尽' },
      sentence: {
        en: 'The database pool of {name} is exhausted: since {since}, {waiting} requests wait for a connection.',
        zh: '{name} 的数据库连接池已耗尽：自 {since} 起，有 {waiting} 个请求在等待连接。',
      },
      advice: {
        en: 'Check the pool size of {name}, and look for code that takes a connection and does not give it back.',
        zh: '检查 {name} 的连接池大小，并查找取得连接后没有归还的代码。',
      },
    },
  ],
};
