import { firstOf, max, min, rate, sum } from '../queries';
import { availability, serverDown, state, throughput } from '../signals';
import type { Technology } from '../technology';

// Each list has Percona's name since version 0.20, then its name before, then that of dcu/mongodb_exporter.
const OPERATIONS = ['mongodb_ss_opcounters', 'mongodb_op_counters_total'];
const CONNECTIONS = ['mongodb_ss_connections', 'mongodb_connections'];
const QUEUE = [
  'mongodb_ss_globalLock_currentQueue',
  'mongodb_mongod_global_lock_current_queue',
  'mongodb_global_lock_current_queue',
];
const LAG = ['mongodb_mongod_replset_member_replication_lag', 'mongodb_replset_my_replica_lag'];

const SCANNED = firstOf(
  rate('mongodb_ss_metrics_queryExecutor_scannedObjects'),
  rate('mongodb_mongod_metrics_query_executor_total', 'state="scanned_objects"'),
  rate('mongodb_metrics_query_executor_total', 'state="scanned_objects"'),
);

const connectionShare = (metric: string, label: string): string =>
  `${sum(metric, `${label}="current"`)} / ${sum(metric, `${label}=~"current|available"`)}`;

/** From percona/mongodb_exporter, old and new, and dcu/mongodb_exporter, which Debian packages. */
export const mongodb: Technology = {
  id: 'mongodb',
  title: 'MongoDB',
  reportedBy: 'mongodb_exporter, by Percona or dcu',
  recognisedBy: ['mongodb_up'],
  // Micrometer's mongodb_driver_ metrics are a client's.
  metrics: 'mongodb_(?!driver_)',
  entity: { kind: 'database', layer: 'store', exporter: true, knownAs: ['mongodb'] },
  signals: {
    up: availability(min('mongodb_up')),
    operations: throughput(firstOf(...OPERATIONS.map((metric) => rate(metric))), { en: 'operations', zh: '操作量' }),
    connections: state(
      firstOf(connectionShare('mongodb_ss_connections', 'conn_type'), connectionShare('mongodb_connections', 'state')),
      'ratio',
      'the share of connections in use',
      '连接使用率',
    ),
    queued: state(
      firstOf(...QUEUE.map((metric) => sum(metric, 'count_type!="total",type!="total"'))),
      'count',
      'operations that wait for a lock',
      '等待锁的操作数',
    ),
    scanned: state(SCANNED, 'per_second', 'documents scanned', '扫描的文档数'),
    scannedEach: state(SCANNED, 'count', 'documents scanned for each operation', '每个操作扫描的文档数', {
      per: 'operations',
    }),
    conflicts: state(
      firstOf(
        rate('mongodb_ss_metrics_operation_writeConflicts'),
        rate('mongodb_mongod_metrics_operation_total', 'state="writeConflicts"'),
      ),
      'per_second',
      'write conflicts',
      '写冲突',
    ),
    lag: state(firstOf(...LAG.map((metric) => max(metric))), 'seconds', 'replication lag', '复制延迟'),
  },
  causes: [
    serverDown('mongodb', 'MongoDB', 'mongodb_up'),
    {
      code: 'mongodb.blocked',
      check: 'contention',
      fault: 'latency',
      when: [{ signal: 'queued', above: 2, rose: 3 }],
      felt: ['slow', 'failing'],
      alerts: QUEUE,
      title: { en: 'is blocked by a lock', zh: '被锁阻塞' },
      sentence: {
        en: 'Since {since}, {queued} operations wait for a lock, against {queued.usual} before.',
        zh: '自 {since} 起有 {queued} 个操作在等待锁，此前为 {queued.usual} 个。',
      },
      advice: {
        en: 'Find the operation that holds the lock on {name}, such as an index build or an fsyncLock, and end it.',
        zh: '找出 {name} 上持有锁的操作（例如建索引或 fsyncLock），并结束它。',
      },
      command: "mongosh --eval 'db.currentOp({ active: true, secs_running: { $gt: 2 } })'",
    },
    {
      code: 'mongodb.scans',
      check: 'amplification',
      fault: 'latency',
      when: [
        { signal: 'scannedEach', above: 300, rose: 8 },
        { signal: 'scanned', above: 10_000, rose: 5 },
      ],
      felt: ['slow'],
      title: { en: 'is scanning far more documents', zh: '扫描的文档数剧增' },
      sentence: {
        en: 'Since {since}, it reads {scannedEach} documents for each operation, against {scannedEach.usual} before. A lost index or a new query does that.',
        zh: '自 {since} 起，每个操作读取 {scannedEach} 个文档，此前为 {scannedEach.usual} 个。索引丢失或新的查询会造成这种情况。',
      },
      advice: {
        en: 'Look for COLLSCAN in the log of {name}, and check the indexes of that collection.',
        zh: '在 {name} 的日志中查找 COLLSCAN，并检查该集合的索引。',
      },
    },
    {
      code: 'mongodb.connections',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'connections', above: 0.92 }],
      felt: ['failing', 'slow'],
      alerts: CONNECTIONS,
      title: { en: 'is running out of connections', zh: '连接数告急' },
      sentence: {
        en: 'Since {since}, {connections} of its connections are taken, against {connections.usual} before.',
        zh: '自 {since} 起已占用上限的 {connections}，此前为 {connections.usual}。',
      },
      advice: {
        en: 'Find the client that holds the connections of {name}, and lower its maxPoolSize.',
        zh: '找出占用 {name} 连接的客户端，并降低其 maxPoolSize。',
      },
    },
    {
      code: 'mongodb.write_conflicts',
      check: 'contention',
      fault: 'latency',
      when: [{ signal: 'conflicts', above: 10, rose: 10 }],
      felt: ['slow', 'failing'],
      title: { en: 'has conflicting writes', zh: '写入相互冲突' },
      sentence: {
        en: 'Since {since}, writes to the same documents on {name} conflict and are retried, at {conflicts}.',
        zh: '自 {since} 起，{name} 上对相同文档的写入相互冲突并被重试，频率为 {conflicts}。',
      },
      advice: {
        en: 'Look on {name} for a long transaction, or for one document that every request updates.',
        zh: '检查 {name} 上是否有长事务，或有某个文档被所有请求更新。',
      },
    },
    {
      code: 'mongodb.replication_lag',
      check: 'backlog',
      fault: 'lag',
      when: [{ signal: 'lag', above: 15, rose: 5 }],
      felt: ['slow', 'failing'],
      weak: true,
      alerts: LAG,
      title: { en: 'is falling behind in replication', zh: '复制滞后' },
      sentence: {
        en: 'A secondary in the replica set of {name} has been falling behind since {since}, and now lags by {lag}.',
        zh: '自 {since} 起，{name} 所在副本集的从节点开始滞后，目前落后 {lag}。',
      },
      advice: {
        en: 'Find the secondary of {name} that lags, and check its disk and its link to the primary.',
        zh: '找出 {name} 中滞后的从节点，检查其磁盘以及到主节点的连接。',
      },
      command: "mongosh --eval 'rs.printSecondaryReplicationInfo()'",
    },
  ],
};
