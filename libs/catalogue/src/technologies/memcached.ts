import { max, min, rate, rateOfAll, sum } from '../queries';
import { availability, serverDown, state, throughput } from '../signals';
import type { CauseSpec, Condition, Technology } from '../technology';

const COMMANDS = 'memcached_commands_total';
const missing: Condition = { signal: 'misses', above: 0.2, rose: 1.6 };
const evicting: Condition = { signal: 'evictions', above: 1, rose: 5 };

const connections = {
  code: 'memcached.connections',
  check: 'limit',
  fault: 'capacity',
  felt: ['failing', 'slow'],
  title: { en: 'is running out of connections', zh: '连接数告急' },
  advice: {
    en: 'Find the client that holds the connections of {name}, or start it with a higher -c.',
    zh: '找出占用 {name} 连接的客户端，或用更大的 -c 启动它。',
  },
} satisfies Partial<CauseSpec>;

const emptied = {
  code: 'memcached.emptied',
  check: 'amplification',
  fault: 'latency',
  felt: ['slow'],
  title: { en: 'was emptied', zh: '缓存被清空' },
  advice: {
    en: 'Find out what flushed or restarted {name}, and warm it again.',
    zh: '查明是什么清空或重启了 {name}，并重新预热。',
  },
} satisfies Partial<CauseSpec>;

/** From prometheus/memcached_exporter. */
export const memcached: Technology = {
  id: 'memcached',
  title: 'memcached',
  reportedBy: 'memcached_exporter',
  recognisedBy: ['memcached_up'],
  metrics: 'memcached_',
  entity: { kind: 'database', layer: 'cache', exporter: true, knownAs: ['memcached'] },
  signals: {
    up: availability(min('memcached_up')),
    commands: throughput(rate(COMMANDS), { en: 'commands', zh: '命令量' }),
    misses: state(
      `${rate(COMMANDS, 'command="get",status="miss"')} / (${rate(COMMANDS, 'command="get"')} > 1)`,
      'ratio',
      'the share of look-ups that miss',
      '未命中率',
    ),
    evictions: state(rate('memcached_items_evicted_total'), 'per_second', 'evicted items', '被淘汰的条目'),
    items: state(sum('memcached_current_items'), 'count', 'items', '条目数', { bad: 'down' }),
    // flush_all only marks items as expired, so their count may not fall.
    flushes: state(
      `sum by ($by) (increase(${COMMANDS}{command="flush",$where}[5m]))`,
      'count',
      'flushes in five minutes',
      '五分钟内的清空次数',
    ),
    connections: state(
      `${max('memcached_current_connections')} / ${max('memcached_max_connections')}`,
      'ratio',
      'the share of connections in use',
      '连接使用率',
    ),
    refused: state(
      rateOfAll(['memcached_connections_rejected_total', 'memcached_connections_listener_disabled_total']),
      'per_second',
      'refused connections',
      '被拒绝的连接',
    ),
  },
  causes: [
    serverDown('memcached', 'memcached', 'memcached_up'),
    {
      ...connections,
      // memcached counts its listeners and worker threads against the limit too.
      when: [{ signal: 'connections', above: 0.85, rose: 1.3 }],
      alerts: ['memcached_current_connections'],
      sentence: {
        en: 'Since {since}, {connections} of its connections are taken, against {connections.usual} before.',
        zh: '自 {since} 起已占用上限的 {connections}，此前为 {connections.usual}。',
      },
    },
    {
      ...connections,
      when: [{ signal: 'refused', above: 0.1, rose: 5 }],
      alerts: ['memcached_connections_rejected_total', 'memcached_connections_listener_disabled_total'],
      sentence: {
        en: 'Since {since}, it turns new connections away, at {refused}.',
        zh: '自 {since} 起以 {refused} 的速度拒绝新连接。',
      },
    },
    {
      code: 'memcached.evictions',
      check: 'amplification',
      fault: 'memory',
      when: [missing, evicting],
      felt: ['slow'],
      alerts: ['memcached_items_evicted_total'],
      title: { en: 'is out of memory and evicting items', zh: '内存已满，正在淘汰条目' },
      sentence: {
        en: '{name} is at its memory limit and evicts items at {evictions}. Since {since}, {misses} of look-ups miss the cache, against {misses.usual} before.',
        zh: '{name} 已达到内存上限，以 {evictions} 的速度淘汰条目。自 {since} 起未命中率为 {misses}，此前为 {misses.usual}。',
      },
      advice: {
        en: 'Find what filled {name}, or give it more memory with -m.',
        zh: '查明是什么占满了 {name}，或用 -m 给它更多内存。',
      },
    },
    {
      ...emptied,
      when: [missing, { signal: 'flushes', above: 0.5, rose: 3 }],
      sentence: {
        en: 'The cache {name} was emptied with flush_all. Since {since}, {misses} of look-ups miss, against {misses.usual} before.',
        zh: '缓存 {name} 被 flush_all 清空。自 {since} 起未命中率为 {misses}，此前为 {misses.usual}。',
      },
    },
    {
      ...emptied,
      when: [missing, { signal: 'items', fell: 2 }],
      unless: [evicting],
      sentence: {
        en: 'The cache {name} was emptied: it has {items} items, against {items.usual} before. Since {since}, {misses} of look-ups miss.',
        zh: '缓存 {name} 被清空：现有 {items} 个条目，此前为 {items.usual} 个。自 {since} 起未命中率为 {misses}。',
      },
    },
    {
      code: 'memcached.misses',
      check: 'amplification',
      fault: 'latency',
      when: [{ signal: 'misses', above: 0.4, rose: 2.5 }],
      felt: ['slow'],
      weak: true,
      alerts: [COMMANDS],
      title: { en: 'has far more cache misses', zh: '缓存未命中' },
      sentence: {
        en: 'Since {since}, {misses} of look-ups miss the cache {name}, against {misses.usual} before.',
        zh: '自 {since} 起，缓存 {name} 的未命中率为 {misses}，此前为 {misses.usual}。',
      },
      advice: {
        en: 'Check whether the items in {name} expired together, or now have other keys.',
        zh: '检查 {name} 中的条目是否同时过期，或键名已改变。',
      },
    },
  ],
};
