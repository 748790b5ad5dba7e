import { max, rate, sum } from '../queries';
import { poolExhausted, state } from '../signals';
import type { CauseSpec, Technology } from '../technology';

const WAITED = 'go_sql_wait_duration_seconds_total';

// Goroutines also pile up while something that the service calls is slow.
const goroutines = {
  fault: 'capacity',
  felt: ['slow', 'failing'],
  weak: true,
  alerts: ['go_goroutines'],
  advice: {
    en: 'Read /debug/pprof/goroutine?debug=1 on {name} to see where they wait.',
    zh: '查看 {name} 的 /debug/pprof/goroutine?debug=1，看它们在哪里等待。',
  },
} satisfies Partial<CauseSpec>;

/** From prometheus/client_golang: the runtime, and the pools of database/sql. promhttp counts only scrapes. */
export const go: Technology = {
  id: 'go',
  title: 'Go',
  reportedBy: 'client_golang',
  recognisedBy: ['go_goroutines', WAITED],
  metrics:
    'go_(gc_|goroutines$|threads$|info$|memstats_|sched_|sql_|cpu_classes_|memory_classes_|cgo_|godebug_|sync_)|promhttp_',
  entity: { kind: 'service', layer: 'service' },
  signals: {
    goroutines: state(max('go_goroutines'), 'count', 'goroutines', 'goroutine 数'),
    collections: state(rate('go_gc_duration_seconds_count'), 'per_second', 'garbage collections', '垃圾回收'),
    // The seconds waited per second equal the mean number of waiters. A wait is counted only when it ends.
    waiting: state(rate(WAITED), 'count', 'requests that wait for a connection', '等待连接的请求数'),
    poolUse: state(
      `max by ($by) (go_sql_in_use_connections{$where} / (go_sql_max_open_connections{$where} > 0))`,
      'ratio',
      'the share of the pool in use',
      '连接池使用率',
    ),
    queueing: state(rate('go_sql_wait_count_total'), 'per_second', 'waits for a connection', '等待连接的次数'),
    open: state(sum('go_sql_open_connections'), 'count', 'connections to the store', '到存储的连接数', {
      calls: { to: ['db_name'], store: true },
    }),
  },
  causes: [
    {
      ...poolExhausted('go', 'SetMaxOpenConns'),
      when: [{ signal: 'waiting', above: 1, rose: 3 }],
      alerts: [WAITED],
    },
    {
      ...poolExhausted('go', 'SetMaxOpenConns'),
      when: [
        { signal: 'queueing', above: 1, rose: 5 },
        { signal: 'poolUse', above: 1 },
      ],
      alerts: ['go_sql_wait_count_total', 'go_sql_in_use_connections'],
      sentence: {
        en: 'Since {since}, every connection is in use, and requests queue for one at {queueing}.',
        zh: '自 {since} 起所有连接都被占用，请求以 {queueing} 的速度排队等待。',
      },
    },
    {
      ...goroutines,
      code: 'go.goroutine_leak',
      check: 'leak',
      when: [{ signal: 'goroutines', climbed: 300, rose: 3 }],
      title: { en: 'is leaking goroutines', zh: 'goroutine 泄漏' },
      sentence: {
        en: 'Since {since}, the goroutines of {name} have grown steadily from {goroutines.usual} to {goroutines}.',
        zh: '自 {since} 起，{name} 的 goroutine 从 {goroutines.usual} 个持续增长到 {goroutines} 个。',
      },
    },
    {
      ...goroutines,
      code: 'go.goroutines',
      check: 'contention',
      when: [{ signal: 'goroutines', above: 200, rose: 4 }],
      unless: [{ signal: 'goroutines', climbed: 300 }],
      felt: [],
      title: { en: 'is piling up goroutines', zh: 'goroutine 堆积' },
      sentence: {
        en: 'Since {since}, {goroutines} goroutines have piled up in {name}, against {goroutines.usual} before.',
        zh: '自 {since} 起，{name} 中堆积了 {goroutines} 个 goroutine，此前为 {goroutines.usual} 个。',
      },
    },
    {
      code: 'go.garbage_collection',
      check: 'stall',
      fault: 'memory',
      when: [{ signal: 'collections', above: 10, rose: 8 }],
      felt: ['slow'],
      weak: true,
      alerts: ['go_gc_duration_seconds', 'go_gc_duration_seconds_sum', 'go_gc_duration_seconds_count'],
      title: { en: 'is busy with garbage collection', zh: '忙于垃圾回收' },
      sentence: {
        en: 'Since {since}, {name} collects garbage at {collections}, against {collections.usual} before: it allocates far more, or its heap is at GOMEMLIMIT.',
        zh: '自 {since} 起，{name} 垃圾回收的频率为 {collections}，此前为 {collections.usual}：内存分配剧增，或堆已达到 GOMEMLIMIT。',
      },
      advice: {
        en: 'Read /debug/pprof/allocs on {name}, and check its GOGC and GOMEMLIMIT.',
        zh: '查看 {name} 的 /debug/pprof/allocs，并检查其 GOGC 和 GOMEMLIMIT。',
      },
    },
  ],
};
