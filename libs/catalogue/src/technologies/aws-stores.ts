import { firstOf, max, min, sum } from '../queries';
import { state, throughput } from '../signals';
import type { CauseSpec, Technology } from '../technology';

// YACE and prometheus/cloudwatch_exporter name metrics alike, and dimensions differently. YACE has two spellings.
const INSTANCE = ['dimension_DBInstanceIdentifier', 'dimension_dbinstance_identifier', 'dbinstance_identifier'];
const CACHE_CLUSTER = ['dimension_CacheClusterId', 'dimension_cache_cluster_id', 'cache_cluster_id'];

/** Which statistic is exported is up to the configuration. */
const highest = (metric: string): string => firstOf(max(`${metric}_average`), max(`${metric}_maximum`));
const lowest = (metric: string): string => firstOf(min(`${metric}_average`), min(`${metric}_minimum`));
const statistics = (metric: string): string[] => ['average', 'maximum', 'minimum'].map((name) => `${metric}_${name}`);

const RDS_CPU = 'aws_rds_cpuutilization';
const RDS_SPACE = 'aws_rds_free_storage_space';
const CACHE_CPU = 'aws_elasticache_engine_cpuutilization';
const CACHE_MEMORY = 'aws_elasticache_database_memory_usage_percentage';

const busy = {
  check: 'stall',
  fault: 'cpu',
  when: [{ signal: 'cpu', above: 90, rose: 1.5 }],
  felt: ['slow', 'failing'],
  title: { en: 'has saturated its CPU', zh: 'CPU 饱和' },
  sentence: {
    en: 'Since {since}, it is {cpu} busy, against {cpu.usual} before.',
    zh: '自 {since} 起使用率为 {cpu}，此前为 {cpu.usual}。',
  },
} satisfies Partial<CauseSpec>;

/** From CloudWatch's AWS/RDS. */
export const rds: Technology = {
  id: 'rds',
  title: 'Amazon RDS',
  reportedBy: 'YACE or cloudwatch_exporter',
  recognisedBy: [RDS_CPU, RDS_SPACE, 'aws_rds_database_connections'].flatMap(statistics),
  metrics: 'aws_rds_',
  entity: { kind: 'database', layer: 'store', exporter: true, namedBy: INSTANCE },
  signals: {
    writes: throughput(highest('aws_rds_write_iops'), { en: 'disk writes', zh: '磁盘写入' }),
    cpu: state(highest(RDS_CPU), 'percent', 'CPU use', 'CPU 使用率'),
    space: state(lowest(RDS_SPACE), 'bytes', 'free storage', '剩余存储空间', { bad: 'down' }),
    credit: state(lowest('aws_rds_burst_balance'), 'percent', 'the I/O burst balance', 'I/O 突增余额', { bad: 'down' }),
    connections: state(highest('aws_rds_database_connections'), 'count', 'connections', '连接数'),
    lag: state(highest('aws_rds_replica_lag'), 'seconds', 'replication lag', '复制延迟'),
  },
  causes: [
    {
      ...busy,
      code: 'rds.cpu',
      alerts: statistics(RDS_CPU),
      advice: {
        en: 'Find the statements that load {name} in Performance Insights.',
        zh: '在 Performance Insights 中找出给 {name} 带来负载的语句。',
      },
    },
    {
      code: 'rds.storage_full',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'space', below: 200 * 2 ** 20 }],
      felt: ['failing'],
      alerts: statistics(RDS_SPACE),
      title: { en: 'is running out of storage', zh: '存储空间告急' },
      sentence: {
        en: 'Since {since}, it has {space} free, against {space.usual} before.',
        zh: '自 {since} 起剩余 {space}，此前为 {space.usual}。',
      },
      advice: {
        en: 'Allocate more storage to {name}, and look for logs or replication slots that hold space.',
        zh: '为 {name} 分配更多存储，并检查是否有日志或复制槽占用空间。',
      },
    },
    {
      code: 'rds.burst_balance',
      check: 'stall',
      fault: 'latency',
      when: [{ signal: 'credit', below: 1 }],
      felt: ['slow', 'failing'],
      alerts: statistics('aws_rds_burst_balance'),
      title: { en: 'is out of I/O credit', zh: 'I/O 积分耗尽' },
      sentence: {
        en: 'Since {since}, the I/O burst balance of {name} is down to {credit}. Without it, the disk is throttled to its baseline.',
        zh: '自 {since} 起，{name} 的 I/O 突增余额降至 {credit}。余额耗尽后，磁盘会被限制在基准性能。',
      },
      advice: {
        en: 'Stop the job that reads or writes so much on {name}, or move it to gp3 storage.',
        zh: '停止在 {name} 上大量读写的任务，或改用 gp3 存储。',
      },
    },
    {
      code: 'rds.connections',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'connections', above: 50, rose: 3 }],
      felt: ['failing', 'slow'],
      // CloudWatch does not give the limit.
      weak: true,
      alerts: statistics('aws_rds_database_connections'),
      title: { en: 'has far more connections', zh: '连接数剧增' },
      sentence: {
        en: 'Since {since}, {name} has {connections} connections, against {connections.usual} before.',
        zh: '自 {since} 起，{name} 有 {connections} 个连接，此前为 {connections.usual} 个。',
      },
      advice: {
        en: 'Compare that with max_connections of {name}, and find the client that holds them.',
        zh: '将其与 {name} 的 max_connections 对比，并找出占用连接的客户端。',
      },
    },
    {
      code: 'rds.replication_lag',
      check: 'backlog',
      fault: 'lag',
      // An idle Postgres replica reports up to five minutes.
      when: [{ signal: 'lag', above: 330, rose: 3 }],
      felt: [],
      alerts: statistics('aws_rds_replica_lag'),
      title: { en: 'is falling behind in replication', zh: '复制滞后' },
      sentence: {
        en: 'The replica {name} has been falling behind since {since}, and now lags by {lag}.',
        zh: '自 {since} 起副本 {name} 开始滞后，目前落后 {lag}。',
      },
      advice: {
        en: 'Look for a large write on the primary, or a long query on {name}.',
        zh: '检查主库上是否有大批量写入，或 {name} 上是否有长查询。',
      },
    },
  ],
};

/** From CloudWatch's AWS/ElastiCache. A sum covers one period, whose length is up to the configuration. */
export const elasticache: Technology = {
  id: 'elasticache',
  title: 'Amazon ElastiCache',
  reportedBy: 'YACE or cloudwatch_exporter',
  recognisedBy: [CACHE_CPU, CACHE_MEMORY].flatMap(statistics),
  metrics: 'aws_elasticache_',
  entity: { kind: 'database', layer: 'cache', exporter: true, namedBy: CACHE_CLUSTER },
  signals: {
    hits: {
      ...throughput(sum('aws_elasticache_cache_hits_sum'), { en: 'cache hits', zh: '缓存命中数' }),
      unit: 'count',
    },
    cpu: state(highest(CACHE_CPU), 'percent', 'CPU use of the engine', '引擎的 CPU 使用率'),
    memory: state(highest(CACHE_MEMORY), 'percent', 'memory use', '内存使用率'),
  },
  causes: [
    {
      ...busy,
      code: 'elasticache.cpu',
      alerts: statistics(CACHE_CPU),
      advice: {
        en: 'Read the slow log of {name} for the command that keeps it busy.',
        zh: '在 {name} 的慢日志中查找占用 CPU 的命令。',
      },
    },
    {
      code: 'elasticache.memory',
      check: 'limit',
      fault: 'memory',
      when: [{ signal: 'memory', above: 98 }],
      felt: ['failing', 'slow'],
      alerts: [...statistics(CACHE_MEMORY), 'aws_elasticache_evictions_sum'],
      title: { en: 'is running out of memory', zh: '内存告急' },
      sentence: {
        en: 'Since {since}, it uses {memory}, against {memory.usual} before. When full, it evicts keys or refuses writes.',
        zh: '自 {since} 起已使用 {memory}，此前为 {memory.usual}。占满后它会淘汰键或拒绝写入。',
      },
      advice: {
        en: 'Find the keys that filled {name}, or move it to a larger node type.',
        zh: '找出占满 {name} 的键，或改用更大的节点类型。',
      },
    },
  ],
};
