import { all, type Case, counter, failingBecause, gauge, type Series, slowBecause, target } from './case';

const postgres = (...series: Series[]): Series =>
  target('ledger', 'pg-1:9187', gauge('pg_up', {}, 1), counter('pg_stat_database_xact_commit', {}, 60), ...series);
const mysql = (...series: Series[]): Series => target('ledger', 'my-1:9104', gauge('mysql_up', {}, 1), ...series);
const redis = (...series: Series[]): Series => target('sessions', 'kv-1:9121', gauge('redis_up', {}, 1), ...series);
const mongodb = (...series: Series[]): Series => target('docs', 'doc-1:9216', gauge('mongodb_up', {}, 1), ...series);

const memcached = (missesAfter: number, ...series: Series[]): Series =>
  target(
    'pages',
    'mc-1:9150',
    gauge('memcached_up', {}, 1),
    counter('memcached_commands_total', { command: 'get', status: 'hit' }, 95, 100 - missesAfter),
    counter('memcached_commands_total', { command: 'get', status: 'miss' }, 5, missesAfter),
    ...series,
  );

const elasticsearch = (...series: Series[]): Series =>
  target('search', 'es-1:9114', gauge('elasticsearch_cluster_health_status', { color: 'green' }, 1), ...series);

/** Every store here is busy, and was so before. */
export const BUSY_STORES: Series = all(
  postgres(gauge('pg_stat_activity_count', { state: 'active' }, 30)),
  redis(counter('redis_evicted_keys_total', {}, 200)),
  memcached(5, counter('memcached_items_evicted_total', {}, 300)),
  mongodb(
    counter('mongodb_ss_opcounters', { legacy_op_type: 'query' }, 50),
    counter('mongodb_ss_metrics_queryExecutor_scannedObjects', {}, 900_000),
  ),
  elasticsearch(counter('elasticsearch_thread_pool_rejected_count', { type: 'write' }, 2)),
);

export const STORES: Case[] = [
  {
    name: 'an alert on a Postgres that is down, under an exporter’s job',
    series: [target('postgres-exporter', 'accounts-db:9187', gauge('pg_up', {}, 1, 0))],
    alert: 'pg_up < 1',
    blames: { name: 'postgres', kind: 'database', cause: 'postgres.down' },
  },
  slowBecause(
    'ledger',
    'postgres.blocked',
    postgres(
      gauge('pg_stat_activity_count', { state: 'active', wait_event_type: 'Lock' }, 0, 9),
      gauge('pg_stat_activity_max_tx_duration', { state: 'idle in transaction' }, 0, 60),
    ),
  ),
  slowBecause(
    'pooler',
    'pgbouncer.pool',
    target(
      'pooler',
      'pool-1:9127',
      gauge('pgbouncer_up', {}, 1),
      gauge('pgbouncer_pools_client_waiting_connections', { database: 'shop', user: 'shop' }, 0, 25),
    ),
  ),
  slowBecause('ledger', 'mysql.blocked', mysql(gauge('mysql_global_status_innodb_row_lock_current_waits', {}, 0, 12))),
  slowBecause(
    'sessions',
    'redis.slow_command',
    redis(counter('redis_commands_duration_seconds_total', { cmd: 'keys' }, 0, 0.8)),
  ),
  slowBecause('pages', 'memcached.evictions', memcached(60, counter('memcached_items_evicted_total', {}, 0, 80))),
  slowBecause('pages', 'memcached.emptied', memcached(60, gauge('memcached_current_items', {}, 9000, 400))),
  failingBecause(
    'pages',
    'memcached.connections',
    memcached(5, gauge('memcached_current_connections', {}, 12, 1000), gauge('memcached_max_connections', {}, 1024)),
  ),
  slowBecause(
    'docs',
    'mongodb.scans',
    mongodb(
      counter('mongodb_ss_opcounters', { legacy_op_type: 'query' }, 50),
      counter('mongodb_ss_metrics_queryExecutor_scannedObjects', {}, 200, 900_000),
    ),
  ),
  slowBecause(
    'docs',
    'mongodb.blocked',
    mongodb(gauge('mongodb_global_lock_current_queue', { type: 'writer' }, 0, 14)),
    'mongodb.blocked, under the names of Debian’s exporter',
  ),
  failingBecause(
    'docs',
    'mongodb.connections',
    mongodb(
      gauge('mongodb_connections', { state: 'current' }, 20, 200),
      gauge('mongodb_connections', { state: 'available' }, 180, 0),
    ),
  ),
  failingBecause(
    'search',
    'elasticsearch.rejections',
    elasticsearch(counter('elasticsearch_thread_pool_rejected_count', { type: 'search' }, 0, 12)),
  ),
  slowBecause(
    'orders-prod',
    'rds.cpu',
    target(
      'yace',
      'yace:5000',
      gauge('aws_rds_cpuutilization_average', { dimension_DBInstanceIdentifier: 'orders-prod' }, 20, 99),
      gauge('aws_rds_cpuutilization_average', { dimension_DBInstanceIdentifier: 'reports-prod' }, 95),
    ),
  ),
  failingBecause(
    'carts-001',
    'elasticache.memory',
    target(
      'cloudwatch',
      'cloudwatch:9106',
      gauge('aws_elasticache_database_memory_usage_percentage_average', { cache_cluster_id: 'carts-001' }, 60, 100),
    ),
  ),
];
