import { firstOf, max, rate, requestSignals, sum, timer } from '../queries';
import { poolExhausted, state } from '../signals';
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

const pool = poolExhausted('otel-database', 'max');

/**
 * From OpenTelemetry's conventions for database clients and their pools, with both the current singular names and the
 * older plural ones.
 */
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
    inUse: state(
      firstOf(
        sum('db_client_connection_count', 'db_client_connection_state="used"'),
        sum('db_client_connections_usage', 'state="used"'),
      ),
      'count',
      'connections in use',
      '使用中的连接数',
    ),
    queries: state(firstOf(...DURATIONS.map((name) => rate(`${name}_count`))), 'per_second', 'queries', '查询量', {
      bad: 'down',
    }),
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
    { ...pool, when: [{ signal: 'waiting', above: 2, rose: 3 }], alerts: PENDING },
    {
      // Some clients update their count of waiters only when a connection is acquired or released, which stops in an
      // exhausted pool.
      ...pool,
      when: [
        { signal: 'inUse', above: 4, rose: 3 },
        { signal: 'queries', fell: 2.5 },
      ],
      sentence: {
        en: 'Since {since}, {inUse} connections are taken, against {inUse.usual} before, and its queries have fallen from {queries.usual} to {queries}.',
        zh: '自 {since} 起占用了 {inUse} 个连接，此前为 {inUse.usual} 个，而查询量从 {queries.usual} 降至 {queries}。',
      },
    },
  ],
};
