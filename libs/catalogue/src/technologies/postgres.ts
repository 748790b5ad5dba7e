import { firstOf, max, min, rate, sum } from '../queries';
import { serverDown } from '../signals';
import type { CauseSpec, Technology } from '../technology';

const ACTIVITY = 'pg_stat_activity_count';
const OLDEST = 'pg_stat_activity_max_tx_duration';
// Postgres refuses ordinary clients before max_connections, because some connections are reserved.
const RESERVED = firstOf(
  max('pg_settings_superuser_reserved_connections'),
  `0 * ${max('pg_settings_max_connections')}`,
);

const blocked = {
  code: 'postgres.blocked',
  check: 'contention',
  fault: 'latency',
  felt: ['slow', 'failing'],
  alerts: [OLDEST, 'pg_locks_count'],
  title: { en: 'is blocked by a long transaction', zh: '被长事务阻塞' },
  advice: {
    en: 'Find the session that blocks the others on {name}, and have its owner commit it or end it.',
    zh: '找出 {name} 上阻塞其他会话的那个会话，请其所有者提交或终止它。',
  },
  command:
    'psql -c "SELECT pid, pg_blocking_pids(pid), state, xact_start, query FROM pg_stat_activity ORDER BY xact_start LIMIT 20"',
} satisfies Partial<CauseSpec>;

const lagging = {
  code: 'postgres.replication_lag',
  check: 'backlog',
  fault: 'lag',
  felt: ['failing'],
  weak: true,
  title: { en: 'is falling behind in replication', zh: '复制滞后' },
  advice: {
    en: 'Look on the replica for paused replay, a long query that blocks it, or a broken link.',
    zh: '检查副本上是否暂停了回放、有阻塞回放的长查询，或复制连接已中断。',
  },
} satisfies Partial<CauseSpec>;

const REPLICA_LABELS = ['application_name', 'client_addr'];

/** The same, as the primary reports it. */
const replicaLagging = {
  ...lagging,
  title: { en: 'has a replica that is falling behind', zh: '有副本复制滞后' },
  onPeer: { namedBy: REPLICA_LABELS, title: lagging.title },
} satisfies Partial<CauseSpec>;

/** From prometheus-community/postgres_exporter. */
export const postgres: Technology = {
  id: 'postgres',
  title: 'Postgres',
  reportedBy: 'postgres_exporter',
  recognisedBy: ['pg_up'],
  metrics: 'pg_|postgres_exporter_',
  entity: {
    kind: 'database',
    layer: 'store',
    exporter: true,
    address: ['server'],
    knownAs: ['postgresql', 'postgres'],
  },
  settings: {
    prefix: 'pg_settings_',
    unlimitedAtZero: ['statement_timeout_seconds'],
    harms: [
      { setting: 'max_connections', bad: 'down', causes: ['postgres.connections', 'logs.connections_full'] },
      { setting: 'default_transaction_read_only', bad: 'up', causes: ['postgres.read_only', 'logs.read_only_store'] },
      { setting: 'work_mem_bytes', bad: 'down', causes: ['postgres.spills'] },
      { setting: 'enable_indexscan', bad: 'down', causes: ['postgres.scans'] },
      { setting: 'statement_timeout_seconds', bad: 'down', causes: ['logs.timed_out'] },
    ],
  },
  signals: {
    up: {
      query: min('pg_up'),
      role: 'state',
      unit: 'none',
      bad: 'down',
      name: { en: 'availability', zh: '可用状态' },
    },
    transactions: {
      query: rate('pg_stat_database_xact_commit'),
      role: 'requests',
      unit: 'per_second',
      name: { en: 'transactions', zh: '事务量' },
    },
    connections: {
      query: `${firstOf(sum('pg_stat_database_numbackends'), sum(ACTIVITY))} / (${max('pg_settings_max_connections')} - ${RESERVED})`,
      role: 'state',
      unit: 'ratio',
      name: { en: 'the share of connections in use', zh: '连接使用率' },
    },
    sessions: {
      query: `${sum(ACTIVITY)} > 0`,
      by: ['datname', 'usename', 'application_name'],
      clients: ['application_name', 'usename', 'datname'],
      role: 'state',
      unit: 'count',
      name: { en: 'sessions', zh: '会话数' },
    },
    active: {
      query: sum(ACTIVITY, 'state="active"'),
      role: 'state',
      unit: 'count',
      name: { en: 'sessions that run or wait in a statement', zh: '正在执行或等待的会话数' },
    },
    waiting: {
      query: `${sum(ACTIVITY, 'wait_event_type="Lock"')} or 0 * ${sum(ACTIVITY, 'wait_event_type!=""')}`,
      role: 'state',
      unit: 'count',
      name: { en: 'sessions that wait for a lock', zh: '等待锁的会话数' },
    },
    oldest: {
      query: max(OLDEST, 'state!="idle"'),
      role: 'state',
      unit: 'seconds',
      name: { en: 'the age of the oldest transaction', zh: '最早的事务的时长' },
    },
    tableLocks: {
      query: sum('pg_locks_count', 'mode=~"accessexclusivelock|exclusivelock|sharelock|sharerowexclusivelock"'),
      role: 'state',
      unit: 'count',
      name: { en: 'locks that keep others out', zh: '会阻塞其他会话的锁数量' },
    },
    deadlocks: {
      query: rate('pg_stat_database_deadlocks'),
      role: 'state',
      unit: 'per_second',
      name: { en: 'deadlocks', zh: '死锁' },
    },
    rows: {
      query: rate('pg_stat_database_tup_returned'),
      role: 'state',
      unit: 'per_second',
      name: { en: 'rows read', zh: '读取的行数' },
    },
    rowsEach: {
      query: rate('pg_stat_database_tup_returned'),
      per: 'transactions',
      role: 'state',
      unit: 'count',
      name: { en: 'rows read for each transaction', zh: '每个事务读取的行数' },
    },
    readOnly: {
      query: firstOf(max('pg_settings_default_transaction_read_only'), max('pg_settings_transaction_read_only')),
      role: 'state',
      unit: 'none',
      name: { en: 'the read-only setting', zh: '只读设置' },
    },
    spills: {
      query: rate('pg_stat_database_temp_bytes'),
      role: 'state',
      unit: 'bytes_per_second',
      name: { en: 'writes to temporary files', zh: '临时文件写入量' },
    },
    unreplayed: {
      query: max('pg_stat_replication_pg_wal_lsn_diff'),
      role: 'state',
      unit: 'bytes',
      name: { en: 'the log that the replica has yet to replay', zh: '副本尚未回放的日志量' },
      by: REPLICA_LABELS,
    },
    replayLag: {
      query: max('pg_stat_replication_replay_lag'),
      role: 'state',
      unit: 'seconds',
      name: { en: "the replica's replay lag", zh: '副本的回放延迟' },
      by: REPLICA_LABELS,
    },
    lag: {
      query: firstOf(max('pg_replication_lag_seconds'), max('pg_replication_lag')),
      role: 'state',
      unit: 'seconds',
      name: { en: 'replication lag', zh: '复制延迟' },
    },
  },
  causes: [
    serverDown('postgres', 'Postgres', 'pg_up', 'pg_isready'),
    {
      ...blocked,
      when: [
        { signal: 'waiting', above: 2, rose: 3 },
        { signal: 'oldest', above: 2, rose: 3 },
      ],
      sentence: {
        en: 'A transaction has been open for {oldest}. Since {since}, {waiting} sessions wait for a lock.',
        zh: '有一个事务已持续 {oldest}。自 {since} 起，有 {waiting} 个会话在等待锁。',
      },
    },
    {
      ...blocked,
      when: [
        { signal: 'oldest', above: 2, rose: 3 },
        { signal: 'active', above: 2, rose: 1.9 },
        { signal: 'tableLocks', above: 1, rose: 2 },
      ],
      sentence: {
        en: 'A transaction that holds a lock has been open for {oldest}. Since {since}, {active} sessions are stuck in a statement, against {active.usual} before.',
        zh: '有一个持有锁的事务已持续 {oldest}。自 {since} 起，有 {active} 个会话卡在语句中，此前为 {active.usual} 个。',
      },
    },
    {
      code: 'postgres.deadlocks',
      check: 'contention',
      fault: 'errors',
      when: [{ signal: 'deadlocks', above: 0.05, rose: 5 }],
      felt: ['slow', 'failing'],
      alerts: ['pg_stat_database_deadlocks'],
      title: { en: 'has deadlocks', zh: '发生死锁' },
      sentence: {
        en: 'Since {since}, transactions lock each other out, at {deadlocks}.',
        zh: '自 {since} 起出现死锁，频率为 {deadlocks}。',
      },
      advice: {
        en: 'The log of {name} names both statements of each deadlock. Make them take their locks in the same order.',
        zh: '{name} 的日志记录了每次死锁涉及的两条语句。让它们按相同的顺序加锁。',
      },
    },
    {
      code: 'postgres.connections',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'connections', above: 0.92 }],
      felt: ['failing', 'slow'],
      alerts: [ACTIVITY, 'pg_stat_database_numbackends', 'pg_settings_max_connections'],
      title: { en: 'is running out of connections', zh: '连接数告急' },
      sentence: {
        en: 'Since {since}, {connections} of the connections that clients may use are taken, against {connections.usual} before.',
        zh: '自 {since} 起，客户端可用的连接已占用 {connections}，此前为 {connections.usual}。',
      },
      advice: {
        en: 'Find which client holds the connections of {name}, and close its idle ones.',
        zh: '查明是哪个客户端占用了 {name} 的连接，并关闭其空闲连接。',
      },
      command:
        'psql -c "SELECT application_name, client_addr, state, count(*) FROM pg_stat_activity GROUP BY 1, 2, 3 ORDER BY 4 DESC"',
    },
    {
      code: 'postgres.scans',
      check: 'amplification',
      fault: 'latency',
      when: [
        { signal: 'rowsEach', above: 1000, rose: 8 },
        { signal: 'rows', above: 50_000, rose: 5 },
      ],
      felt: ['slow'],
      title: { en: 'is scanning far more rows', zh: '扫描的行数剧增' },
      sentence: {
        en: 'Since {since}, it reads {rowsEach} rows for each transaction, against {rowsEach.usual} before. A lost index or a new query does that.',
        zh: '自 {since} 起，每个事务读取 {rowsEach} 行，此前为 {rowsEach.usual} 行。索引丢失或新的查询会造成这种情况。',
      },
      advice: {
        en: 'Find the table on {name} that is being scanned, and check its indexes and the queries on it.',
        zh: '找出 {name} 上被全表扫描的表，检查其索引和相关查询。',
      },
      command: 'psql -c "SELECT relname, seq_scan, seq_tup_read FROM pg_stat_user_tables ORDER BY 3 DESC LIMIT 5"',
    },
    {
      code: 'postgres.read_only',
      check: 'limit',
      fault: 'errors',
      when: [{ signal: 'readOnly', above: 1, rose: 2 }],
      felt: ['failing'],
      title: { en: 'is read-only', zh: '处于只读状态' },
      sentence: {
        en: 'It has refused writes since {since}.',
        zh: '自 {since} 起它拒绝写入。',
      },
      advice: {
        en: 'Find out why {name} is read-only: a failover, a full disk or a changed setting.',
        zh: '查明 {name} 为何只读：故障切换、磁盘写满或设置被更改。',
      },
    },
    {
      code: 'postgres.spills',
      check: 'amplification',
      fault: 'latency',
      when: [{ signal: 'spills', above: 5e6, rose: 10 }],
      felt: ['slow'],
      weak: true,
      title: { en: 'is sorting on disk', zh: '在磁盘上排序' },
      sentence: {
        en: 'Since {since}, queries on {name} do not fit in work_mem, and write {spills} of temporary files.',
        zh: '自 {since} 起，{name} 上的查询超出 work_mem，以 {spills} 的速度写临时文件。',
      },
      advice: {
        en: 'Find the query on {name} that sorts or joins so much, or raise work_mem for it.',
        zh: '找出 {name} 上大量排序或连接的查询，或为其提高 work_mem。',
      },
    },
    {
      code: 'postgres.slow_statements',
      check: 'slow_operation',
      fault: 'latency',
      when: [{ signal: 'active', above: 4, rose: 3 }],
      felt: ['slow'],
      weak: true,
      title: { en: 'is running slow statements', zh: '语句执行缓慢' },
      sentence: {
        en: 'Since {since}, {active} statements run at once, against {active.usual} before.',
        zh: '自 {since} 起同时有 {active} 条语句在执行，此前为 {active.usual} 条。',
      },
      advice: { en: 'See which statements are running on {name}.', zh: '查看 {name} 上正在执行哪些语句。' },
      command: `psql -c "SELECT now() - query_start, wait_event, query FROM pg_stat_activity WHERE state = 'active'"`,
    },
    {
      ...lagging,
      when: [{ signal: 'lag', above: 15, rose: 5 }],
      sentence: {
        en: 'Replication on {name} has been falling behind since {since}, and now lags by {lag}.',
        zh: '自 {since} 起 {name} 的复制开始滞后，目前落后 {lag}。',
      },
    },
    {
      ...replicaLagging,
      when: [{ signal: 'unreplayed', climbed: 64 * 2 ** 10, rose: 10 }],
      sentence: {
        en: 'Since {since}, the log that the replica has yet to replay has grown steadily to {unreplayed}. Reads from it miss new rows.',
        zh: '自 {since} 起，该副本尚未回放的日志持续增长到 {unreplayed}。从它读取会缺少新写入的行。',
      },
    },
    {
      ...replicaLagging,
      when: [{ signal: 'replayLag', above: 15, rose: 5 }],
      sentence: {
        en: 'The replica has been falling behind since {since}, and now lags by {replayLag}.',
        zh: '自 {since} 起该副本开始滞后，目前落后 {replayLag}。',
      },
    },
  ],
};
