import { firstOf, max, min, rate, sum } from '../queries';
import { availability, serverDown, state, throughput } from '../signals';
import type { CauseSpec, Technology } from '../technology';

const STATUS = 'mysql_global_status';
const PROCESSES = ['mysql_info_schema_processlist_threads', 'mysql_info_schema_threads'];
const SCANNED = rate(`${STATUS}_handlers_total`, 'handler=~"read_rnd_next|read_next|read_prev"');
const REPLICA_THREADS = ['mysql_slave_status_slave_sql_running', 'mysql_slave_status_slave_io_running'];
const SHOW_SESSIONS = 'mysql -e "SHOW FULL PROCESSLIST"';

const blocked = {
  code: 'mysql.blocked',
  check: 'contention',
  fault: 'latency',
  felt: ['slow', 'failing'],
  title: { en: 'is blocked by a lock', zh: '被锁阻塞' },
  advice: {
    en: 'Find the transaction that holds the lock on {name}, and have its owner commit it or end it.',
    zh: '找出 {name} 上持有锁的事务，请其所有者提交或终止它。',
  },
  command: 'mysql -e "SELECT * FROM information_schema.innodb_trx ORDER BY trx_started; SHOW FULL PROCESSLIST"',
} satisfies Partial<CauseSpec>;

const connections = {
  code: 'mysql.connections',
  check: 'limit',
  fault: 'capacity',
  felt: ['failing', 'slow'],
  title: { en: 'is running out of connections', zh: '连接数告急' },
  advice: {
    en: 'Find which client holds the connections of {name}, and close its idle ones.',
    zh: '查明是哪个客户端占用了 {name} 的连接，并关闭其空闲连接。',
  },
  command: SHOW_SESSIONS,
} satisfies Partial<CauseSpec>;

/** MySQL and MariaDB, from prometheus/mysqld_exporter. */
export const mysql: Technology = {
  id: 'mysql',
  title: 'MySQL',
  reportedBy: 'mysqld_exporter',
  recognisedBy: ['mysql_up'],
  metrics: 'mysql_|mysqld_exporter_',
  entity: { kind: 'database', layer: 'store', exporter: true, knownAs: ['mysql', 'mariadb'] },
  settings: {
    prefix: 'mysql_global_variables_',
    volatile: ['timestamp', 'pseudo_thread_id', 'rand_seed1', 'rand_seed2', 'warning_count', 'error_count'],
    inBytes: [
      'innodb_buffer_pool_size',
      'max_allowed_packet',
      'tmp_table_size',
      'sort_buffer_size',
      'join_buffer_size',
    ],
    harms: [
      { setting: 'max_connections', bad: 'down', causes: ['mysql.connections', 'logs.connections_full'] },
      { setting: 'read_only', bad: 'up', causes: ['mysql.read_only', 'logs.read_only_store'] },
      { setting: 'innodb_buffer_pool_size', bad: 'down', causes: ['mysql.slow_statements'] },
    ],
  },
  signals: {
    up: availability(min('mysql_up')),
    queries: throughput(firstOf(rate(`${STATUS}_questions`), rate(`${STATUS}_queries`)), {
      en: 'queries',
      zh: '查询量',
    }),
    // MySQL allows one connection over the limit, for an admin.
    connections: state(
      `clamp_max(${max(`${STATUS}_threads_connected`)} / ${max('mysql_global_variables_max_connections')}, 1)`,
      'ratio',
      'the share of connections in use',
      '连接使用率',
    ),
    refused: state(
      rate(`${STATUS}_connection_errors_total`, 'error="max_connections"'),
      'per_second',
      'refused connections',
      '被拒绝的连接',
    ),
    denied: state(rate(`${STATUS}_aborted_connects`), 'per_second', 'failed attempts to connect', '失败的连接尝试'),
    running: state(max(`${STATUS}_threads_running`), 'count', 'statements running at once', '同时执行的语句数'),
    rowWaiters: state(
      max(`${STATUS}_innodb_row_lock_current_waits`),
      'count',
      'sessions that wait for a row lock',
      '等待行锁的会话数',
    ),
    rowWaits: state(
      `${rate(`${STATUS}_innodb_row_lock_time`)} / 1000`,
      'count',
      'sessions that wait for a row lock, on average',
      '平均等待行锁的会话数',
    ),
    tableWaiters: state(
      `${firstOf(...PROCESSES.map((metric) => sum(metric, 'state=~"(?i).*waiting.for.*lock.*"')))} or 0 * ${firstOf(...PROCESSES.map((metric) => sum(metric)))}`,
      'count',
      'sessions that wait for a table lock',
      '等待表锁的会话数',
    ),
    deadlocks: state(rate(`${STATUS}_innodb_deadlocks`), 'per_second', 'deadlocks', '死锁'),
    rows: state(SCANNED, 'per_second', 'rows scanned', '扫描的行数'),
    rowsEach: state(SCANNED, 'count', 'rows scanned for each query', '每次查询扫描的行数', { per: 'queries' }),
    cpuWork: state(rate(`${STATUS}_innodb_buffer_pool_read_requests`), 'per_second', 'pages read', '读取的页数'),
    slow: state(rate(`${STATUS}_slow_queries`), 'per_second', 'slow queries', '慢查询'),
    readOnly: state(max('mysql_global_variables_read_only'), 'none', 'the read-only setting', '只读设置'),
    lag: state(
      firstOf(max('mysql_slave_status_seconds_behind_master'), max('mysql_slave_status_seconds_behind_source')),
      'seconds',
      'replication lag',
      '复制延迟',
    ),
    replicating: state(
      REPLICA_THREADS.map((metric) => min(metric)).join(' * '),
      'none',
      'the replication threads',
      '复制线程',
      { bad: 'down' },
    ),
  },
  causes: [
    serverDown('mysql', 'MySQL', 'mysql_up', 'mysqladmin ping'),
    {
      ...blocked,
      when: [{ signal: 'rowWaiters', above: 2, rose: 3 }],
      alerts: [`${STATUS}_innodb_row_lock_current_waits`],
      sentence: {
        en: 'Since {since}, {rowWaiters} sessions wait for a row lock.',
        zh: '自 {since} 起，有 {rowWaiters} 个会话在等待行锁。',
      },
    },
    {
      ...blocked,
      when: [{ signal: 'rowWaits', above: 0.5, rose: 5 }],
      alerts: [`${STATUS}_innodb_row_lock_time`, `${STATUS}_innodb_row_lock_waits`],
      sentence: {
        en: 'Since {since}, {rowWaits} sessions wait for a row lock at any moment, on average.',
        zh: '自 {since} 起，任一时刻平均有 {rowWaits} 个会话在等待行锁。',
      },
    },
    {
      ...blocked,
      when: [{ signal: 'tableWaiters', above: 2, rose: 3 }],
      sentence: {
        en: 'Since {since}, {tableWaiters} sessions wait for a lock on a whole table.',
        zh: '自 {since} 起，有 {tableWaiters} 个会话在等待表级锁。',
      },
    },
    {
      // Without the process list, a table's lock shows only as statements that are under way and do no work.
      ...blocked,
      when: [{ signal: 'running', above: 4, rose: 2.5 }],
      unless: [
        { signal: 'cpuWork', rose: 1.5, above: 1000 },
        { signal: 'rows', rose: 3, above: 20_000 },
        { signal: 'rowWaiters', above: 2 },
        { signal: 'tableWaiters', above: 2 },
      ],
      alerts: [`${STATUS}_threads_running`],
      title: { en: 'has statements stuck waiting', zh: '语句卡在等待中' },
      sentence: {
        en: 'Since {since}, {running} statements are under way at once, against {running.usual} before, and they read no more data. They most likely wait for a table lock.',
        zh: '自 {since} 起同时有 {running} 条语句在执行，此前为 {running.usual} 条，而读取的数据并未增加。它们很可能在等待表锁。',
      },
    },
    {
      code: 'mysql.deadlocks',
      check: 'contention',
      fault: 'errors',
      when: [{ signal: 'deadlocks', above: 0.1, rose: 5 }],
      felt: ['failing', 'slow'],
      alerts: [`${STATUS}_innodb_deadlocks`],
      title: { en: 'has deadlocks', zh: '发生死锁' },
      sentence: {
        en: 'Since {since}, transactions lock each other out, at {deadlocks}.',
        zh: '自 {since} 起出现死锁，频率为 {deadlocks}。',
      },
      advice: {
        en: 'Read the latest deadlock of {name}, and make both statements take their locks in the same order.',
        zh: '查看 {name} 最近一次死锁，让两条语句按相同的顺序加锁。',
      },
      command: 'mysql -E -e "SHOW ENGINE INNODB STATUS"',
    },
    {
      ...connections,
      when: [{ signal: 'connections', above: 0.92 }],
      alerts: [`${STATUS}_threads_connected`, 'mysql_global_variables_max_connections'],
      sentence: {
        en: 'Since {since}, {connections} of max_connections are taken, against {connections.usual} before.',
        zh: '自 {since} 起，max_connections 已占用 {connections}，此前为 {connections.usual}。',
      },
    },
    {
      ...connections,
      when: [{ signal: 'refused', above: 0.1, rose: 5 }],
      sentence: {
        en: 'Since {since}, it refuses new connections, at {refused}, because of max_connections.',
        zh: '自 {since} 起，它因 max_connections 以 {refused} 的频率拒绝新连接。',
      },
    },
    {
      code: 'mysql.logins',
      check: 'mismatch',
      fault: 'errors',
      when: [{ signal: 'denied', above: 1, rose: 10 }],
      unless: [
        { signal: 'connections', above: 0.9 },
        { signal: 'refused', above: 0.1 },
      ],
      felt: ['failing'],
      weak: true,
      title: { en: 'is refusing logins', zh: '拒绝登录' },
      sentence: {
        en: 'Since {since}, attempts to connect to {name} fail at {denied}. A wrong password or a missing grant denies access like this.',
        zh: '自 {since} 起，连接 {name} 的尝试以 {denied} 的频率失败。密码错误或缺少授权会造成这种情况。',
      },
      advice: {
        en: 'Read the error log of {name} for the account that is denied.',
        zh: '查看 {name} 的错误日志，找出被拒绝的账号。',
      },
    },
    {
      code: 'mysql.scans',
      check: 'amplification',
      fault: 'latency',
      when: [
        { signal: 'rowsEach', above: 500, rose: 8 },
        { signal: 'rows', above: 50_000, rose: 5 },
      ],
      felt: ['slow'],
      title: { en: 'is scanning far more rows', zh: '扫描的行数剧增' },
      sentence: {
        en: 'Since {since}, it reads {rowsEach} rows for each query, against {rowsEach.usual} before. A lost index or a new query does that.',
        zh: '自 {since} 起，每次查询读取 {rowsEach} 行，此前为 {rowsEach.usual} 行。索引丢失或新的查询会造成这种情况。',
      },
      advice: {
        en: 'Find the query that runs longest on {name}, and EXPLAIN it.',
        zh: '找出 {name} 上耗时最长的查询，并查看其执行计划。',
      },
      command: SHOW_SESSIONS,
    },
    {
      code: 'mysql.slow_statements',
      check: 'slow_operation',
      fault: 'latency',
      when: [{ signal: 'slow', above: 0.3, rose: 5 }],
      felt: ['slow'],
      weak: true,
      alerts: [`${STATUS}_slow_queries`],
      title: { en: 'is running slow queries', zh: '出现慢查询' },
      sentence: {
        en: 'Since {since}, {name} counts slow queries at {slow}.',
        zh: '自 {since} 起，{name} 以 {slow} 的频率出现慢查询。',
      },
      advice: { en: 'Read the slow query log of {name}.', zh: '查看 {name} 的慢查询日志。' },
    },
    {
      code: 'mysql.read_only',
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
        en: 'Find out why {name} is read-only: a failover, or a changed setting.',
        zh: '查明 {name} 为何只读：故障切换，或设置被更改。',
      },
    },
    {
      code: 'mysql.replication_stopped',
      check: 'backlog',
      fault: 'lag',
      when: [{ signal: 'replicating', below: 0 }],
      felt: ['failing'],
      alerts: REPLICA_THREADS,
      title: { en: 'has stopped replicating', zh: '复制已停止' },
      sentence: {
        en: 'Replication on {name} stopped at {since}, so this replica lags further and further behind.',
        zh: '{name} 的复制已于 {since} 停止，该副本会越来越滞后。',
      },
      advice: { en: 'Read the last replication error of {name}.', zh: '查看 {name} 最近的复制错误。' },
      command: 'mysql -E -e "SHOW REPLICA STATUS"',
    },
    {
      code: 'mysql.replication_lag',
      check: 'backlog',
      fault: 'lag',
      when: [{ signal: 'lag', above: 10, rose: 5 }],
      felt: ['failing'],
      weak: true,
      title: { en: 'is falling behind in replication', zh: '复制滞后' },
      sentence: {
        en: 'Replication on {name} has been falling behind since {since}, and now lags by {lag}.',
        zh: '自 {since} 起 {name} 的复制开始滞后，目前落后 {lag}。',
      },
      advice: {
        en: 'See what the replication thread of {name} is waiting for.',
        zh: '查看 {name} 的复制线程在等待什么。',
      },
      command: SHOW_SESSIONS,
    },
  ],
};
