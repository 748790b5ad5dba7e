import { max, min, rate, sum } from '../queries';
import { availability, serverDown, state, throughput } from '../signals';
import type { CauseSpec, Technology } from '../technology';

const HITS = rate('redis_keyspace_hits_total');
const MISSES = rate('redis_keyspace_misses_total');
// These wait for data without holding the server up.
const NOT_BLOCKING = 'cmd!~"b[lr]pop.*|blmove|blmpop|bzpop.*|bzmpop|xread.*|wait"';

const memory = {
  code: 'redis.memory',
  check: 'limit',
  fault: 'memory',
  title: { en: 'is at its memory limit', zh: '内存达到上限' },
  advice: {
    en: 'Find the keys that filled {name}, then delete them, raise maxmemory, or choose a policy that evicts.',
    zh: '找出占满 {name} 的键，然后删除它们、提高 maxmemory，或改用会淘汰键的策略。',
  },
  command: 'redis-cli --bigkeys',
} satisfies Partial<CauseSpec>;

const clients = {
  code: 'redis.connections',
  check: 'limit',
  fault: 'capacity',
  felt: ['failing', 'slow'],
  title: { en: 'is running out of connections', zh: '连接数告急' },
  advice: { en: 'Find which client holds the connections of {name}.', zh: '查明是哪个客户端占用了 {name} 的连接。' },
  command: 'redis-cli client list',
} satisfies Partial<CauseSpec>;

/** Redis and Valkey, from oliver006/redis_exporter. */
export const redis: Technology = {
  id: 'redis',
  title: 'Redis',
  reportedBy: 'redis_exporter',
  recognisedBy: ['redis_up'],
  metrics: 'redis_',
  entity: { kind: 'database', layer: 'cache', exporter: true, address: ['addr'], knownAs: ['redis', 'valkey'] },
  settings: {
    prefix: 'redis_config_',
    inBytes: ['maxmemory'],
    unlimitedAtZero: ['maxmemory'],
    harms: [
      { setting: 'maxclients', bad: 'down', causes: ['redis.connections', 'logs.connections_full'] },
      { setting: 'maxmemory', bad: 'down', causes: ['redis.memory', 'redis.evictions', 'logs.store_memory'] },
    ],
  },
  signals: {
    up: availability(min('redis_up')),
    commands: throughput(rate('redis_commands_processed_total'), { en: 'commands', zh: '命令量' }),
    memory: state(
      `${max('redis_memory_used_bytes')} / (${max('redis_memory_max_bytes')} > 0)`,
      'ratio',
      'the share of maxmemory in use',
      'maxmemory 使用率',
    ),
    refusedWrites: state(
      `${rate('redis_errors_total', 'err="OOM"')} or 0 * ${max('redis_up')}`,
      'per_second',
      'writes refused for lack of memory',
      '因内存不足被拒绝的写入',
    ),
    refusals: state(
      `${rate('redis_errors_total', 'err=~"READONLY|MISCONF|NOREPLICAS|NOAUTH|WRONGPASS|NOPERM|LOADING|MASTERDOWN|CLUSTERDOWN"')}`,
      'per_second',
      'refused commands',
      '被拒绝的命令',
      {
        by: ['err'],
      },
    ),
    evictions: state(rate('redis_evicted_keys_total'), 'per_second', 'evicted keys', '被淘汰的键'),
    misses: state(`${MISSES} / (${MISSES} + ${HITS} > 1)`, 'ratio', 'the share of look-ups that miss', '未命中率'),
    keys: state(sum('redis_db_keys'), 'count', 'keys', '键的数量', { bad: 'down' }),
    connections: state(
      `${max('redis_connected_clients')} / ${max('redis_config_maxclients')}`,
      'ratio',
      'the share of maxclients in use',
      'maxclients 使用率',
    ),
    refused: state(rate('redis_rejected_connections_total'), 'per_second', 'refused connections', '被拒绝的连接'),
    busy: state(
      `${rate('redis_commands_duration_seconds_total', NOT_BLOCKING)} > 0.02`,
      'ratio',
      'the share of its time spent in one command',
      '单个命令占用的时间比例',
      { by: ['cmd'] },
    ),
    answerTime: state(
      max('redis_exporter_last_scrape_duration_seconds'),
      'seconds',
      'the time that it takes to answer its exporter',
      '响应 exporter 的耗时',
    ),
    linked: state(min('redis_master_link_up'), 'none', 'the link to its primary', '到主节点的连接', { bad: 'down' }),
  },
  causes: [
    serverDown('redis', 'Redis', 'redis_up', 'redis-cli ping'),
    {
      ...memory,
      when: [{ signal: 'refusedWrites', above: 0.1, rose: 5 }],
      felt: ['failing', 'slow'],
      sentence: {
        en: 'It has reached maxmemory, and since {since} it refuses writes, at {refusedWrites}.',
        zh: '它已达到 maxmemory，自 {since} 起以 {refusedWrites} 的频率拒绝写入。',
      },
    },
    {
      ...memory,
      when: [{ signal: 'memory', above: 0.97 }],
      felt: ['failing', 'slow'],
      alerts: ['redis_memory_max_bytes', 'redis_config_maxmemory'],
      sentence: {
        en: 'Since {since}, it uses {memory} of its maxmemory, against {memory.usual} before.',
        zh: '自 {since} 起已使用 maxmemory 的 {memory}，此前为 {memory.usual}。',
      },
    },
    {
      code: 'redis.evictions',
      check: 'amplification',
      fault: 'memory',
      when: [
        { signal: 'misses', above: 0.2, rose: 1.6 },
        { signal: 'evictions', above: 1, rose: 5 },
      ],
      felt: ['slow'],
      alerts: ['redis_evicted_keys_total'],
      title: { en: 'is evicting keys at its memory limit', zh: '因内存上限淘汰键' },
      sentence: {
        en: 'It has reached maxmemory, and evicts keys at {evictions}. Since {since}, {misses} of look-ups miss the cache, against {misses.usual} before.',
        zh: '它已达到 maxmemory，正以 {evictions} 的速度淘汰键。自 {since} 起缓存未命中率为 {misses}，此前为 {misses.usual}。',
      },
      advice: {
        en: 'Find what filled {name}, or raise its maxmemory.',
        zh: '查明是什么占满了 {name}，或提高其 maxmemory。',
      },
      command: 'redis-cli --bigkeys',
    },
    {
      code: 'redis.emptied',
      check: 'amplification',
      fault: 'latency',
      when: [
        { signal: 'misses', above: 0.2, rose: 1.6 },
        { signal: 'keys', fell: 2 },
      ],
      unless: [{ signal: 'evictions', above: 1, rose: 5 }],
      felt: ['slow'],
      title: { en: 'was emptied, so look-ups miss', zh: '缓存被清空，导致未命中' },
      sentence: {
        en: 'The cache has {keys} keys, against {keys.usual} before. Since {since}, {misses} of look-ups miss, against {misses.usual} before.',
        zh: '缓存现有 {keys} 个键，此前为 {keys.usual} 个。自 {since} 起未命中率为 {misses}，此前为 {misses.usual}。',
      },
      advice: {
        en: 'Find out what flushed or restarted {name}, and warm it again.',
        zh: '查明是什么清空或重启了 {name}，并重新预热。',
      },
    },
    {
      code: 'redis.misses',
      check: 'amplification',
      fault: 'latency',
      when: [{ signal: 'misses', above: 0.4, rose: 2.5 }],
      felt: ['slow'],
      weak: true,
      alerts: ['redis_keyspace_misses_total', 'redis_keyspace_hits_total'],
      title: { en: 'has far more cache misses', zh: '缓存未命中' },
      sentence: {
        en: 'Since {since}, {misses} of look-ups miss the cache {name}, against {misses.usual} before.',
        zh: '自 {since} 起，缓存 {name} 的未命中率为 {misses}，此前为 {misses.usual}。',
      },
      advice: {
        en: 'Check whether the keys in {name} expired together, or are now named differently.',
        zh: '检查 {name} 中的键是否同时过期，或键名是否发生了变化。',
      },
    },
    {
      code: 'redis.slow_command',
      check: 'slow_operation',
      fault: 'latency',
      when: [{ signal: 'busy', above: 0.15, rose: 4 }],
      felt: ['slow', 'failing'],
      alerts: ['redis_commands_duration_seconds_total', 'redis_slowlog_length'],
      title: { en: 'is held up by a slow command', zh: '被慢命令阻塞' },
      sentence: {
        en: 'Since {since}, the command {cmd} takes {busy} of its time, and every other client waits meanwhile.',
        zh: '自 {since} 起，命令 {cmd} 占用了它 {busy} 的时间，其间其他客户端都在等待。',
      },
      advice: {
        en: 'Find the client that sends {cmd} to {name}, and stop it.',
        zh: '找出向 {name} 发送 {cmd} 的客户端，并让它停止。',
      },
      command: 'redis-cli slowlog get 10',
    },
    {
      code: 'redis.stalled',
      check: 'stall',
      fault: 'latency',
      when: [{ signal: 'answerTime', above: 0.8, rose: 20 }],
      felt: ['slow', 'failing'],
      weak: true,
      title: { en: 'is slow to respond', zh: '响应缓慢' },
      sentence: {
        en: 'Since {since}, it takes {answerTime} to answer its exporter, against {answerTime.usual} before.',
        zh: '自 {since} 起响应 exporter 需要 {answerTime}，此前为 {answerTime.usual}。',
      },
      advice: {
        en: 'Read the slow log of {name}, and check its host and network.',
        zh: '查看 {name} 的慢日志，并检查其主机和网络。',
      },
      command: 'redis-cli latency doctor',
    },
    {
      ...clients,
      when: [{ signal: 'connections', above: 0.92 }],
      alerts: ['redis_connected_clients'],
      sentence: {
        en: 'Since {since}, {connections} of maxclients are taken.',
        zh: '自 {since} 起，maxclients 已占用 {connections}。',
      },
    },
    {
      ...clients,
      when: [{ signal: 'refused', above: 0.1, rose: 5 }],
      alerts: ['redis_rejected_connections_total'],
      sentence: {
        en: '{name} is out of connections (maxclients): since {since} it refuses new ones, at {refused}.',
        zh: '{name} 的连接（maxclients）已耗尽：自 {since} 起以 {refused} 的频率拒绝新连接。',
      },
    },
    {
      code: 'redis.refusing',
      check: 'mismatch',
      fault: 'errors',
      when: [{ signal: 'refusals', above: 0.3, rose: 5 }],
      felt: ['failing'],
      title: { en: 'is refusing commands', zh: '拒绝命令' },
      sentence: {
        en: 'Since {since}, {name} refuses commands with the error {err}, at {refusals}.',
        zh: '自 {since} 起，{name} 以 {refusals} 的频率用错误 {err} 拒绝命令。',
      },
      advice: {
        en: 'Check the role, the last save and the accounts of {name}: {err} says which is at fault.',
        zh: '检查 {name} 的角色、最近一次保存和账号：{err} 指明了问题所在。',
      },
      command: 'redis-cli info replication persistence errorstats',
    },
    {
      code: 'redis.replication_stopped',
      check: 'backlog',
      fault: 'lag',
      when: [{ signal: 'linked', below: 0 }],
      felt: ['failing'],
      weak: true,
      alerts: ['redis_master_link_up'],
      title: { en: 'is cut off from its primary', zh: '与主节点断开' },
      sentence: {
        en: 'The replica {name} lost the link to its primary at {since}.',
        zh: '副本 {name} 于 {since} 与主节点断开。',
      },
      advice: {
        en: 'Check the primary of {name}, and the network between them.',
        zh: '检查 {name} 的主节点以及两者之间的网络。',
      },
    },
  ],
};
