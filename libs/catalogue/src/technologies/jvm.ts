import { firstOf, max, rate, sum } from '../queries';
import { state } from '../signals';
import type { Condition, Technology } from '../technology';

const USED = ['jvm_memory_used_bytes', 'jvm_memory_bytes_used'];
const DEADLOCKED = ['jvm_threads_deadlocked', 'jvm_threads_deadlocked_threads'];
const GC = ['jvm_gc_pause_seconds_sum', 'jvm_gc_collection_seconds_sum', 'jvm_gc_duration_seconds_sum'];
// These collectors work beside the application, and do not stop it.
const PAUSES = 'gc!~".*(Cycles|Concurrent GC)",jvm_gc_name!~".*(Cycles|Concurrent GC)"';

/** A pool with no maximum of its own reports -1. */
const heapShare = (used: string, limit: string, heap: string): string =>
  `${sum(used, heap)} / sum by ($by) (${limit}{${heap},$where} > 0)`;

const collecting: Condition = { signal: 'collecting', above: 0.15, rose: 4 };
// A healthy heap also fills before each collection, so this counts only beside long pauses.
const full: Condition = { signal: 'heap', above: 0.85 };

/** From Micrometer, from client_java and the JMX exporter (before and since version 1), and from OpenTelemetry. */
export const jvm: Technology = {
  id: 'jvm',
  title: 'JVM',
  reportedBy: 'Micrometer, client_java, the JMX exporter or OpenTelemetry',
  recognisedBy: [...USED, ...GC],
  metrics: 'jvm_',
  entity: { kind: 'service', layer: 'service' },
  signals: {
    collecting: state(
      firstOf(...GC.map((metric) => rate(metric, PAUSES))),
      'ratio',
      'the share of time in garbage collection',
      '垃圾回收的时间比例',
    ),
    heap: state(
      firstOf(
        heapShare('jvm_memory_used_bytes', 'jvm_memory_max_bytes', 'area="heap"'),
        heapShare('jvm_memory_bytes_used', 'jvm_memory_bytes_max', 'area="heap"'),
        heapShare('jvm_memory_used_bytes', 'jvm_memory_limit_bytes', 'jvm_memory_type="heap"'),
      ),
      'ratio',
      'the share of the heap in use',
      '堆使用率',
    ),
    blocked: state(
      firstOf(
        sum('jvm_threads_states_threads', 'state="blocked"'),
        sum('jvm_threads_state', 'state="BLOCKED"'),
        sum('jvm_thread_count', 'jvm_thread_state="blocked"'),
      ),
      'count',
      'threads that wait for a lock',
      '等待锁的线程数',
    ),
    deadlocked: state(
      firstOf(...DEADLOCKED.map((metric) => max(metric))),
      'count',
      'deadlocked threads',
      '死锁的线程数',
    ),
  },
  causes: [
    {
      code: 'jvm.heap_full',
      check: 'stall',
      fault: 'memory',
      when: [collecting, full],
      felt: ['slow', 'failing'],
      alerts: [...USED, ...GC],
      title: { en: 'is running out of heap', zh: '堆内存告急' },
      sentence: {
        en: '{name} is running out of heap: {heap} of it is in use, and since {since} it spends {collecting} of its time in garbage collection.',
        zh: '{name} 的堆内存告急：已使用 {heap}，自 {since} 起有 {collecting} 的时间用于垃圾回收。',
      },
      advice: {
        en: 'Take a heap dump of {name}, then restart it. Raise -Xmx only if nothing leaks.',
        zh: '采集 {name} 的堆转储，然后重启。确认没有泄漏后再提高 -Xmx。',
      },
    },
    {
      code: 'jvm.garbage_collection',
      check: 'stall',
      fault: 'memory',
      when: [collecting],
      unless: [full],
      felt: ['slow', 'failing'],
      alerts: GC,
      title: { en: 'is stalled by garbage collection', zh: '因垃圾回收而停顿' },
      sentence: {
        en: 'Since {since}, {name} spends {collecting} of its time in garbage collection, against {collecting.usual} before.',
        zh: '自 {since} 起，{name} 有 {collecting} 的时间用于垃圾回收，此前为 {collecting.usual}。',
      },
      advice: {
        en: 'Read the GC log of {name} for the cause of the pauses, and take an allocation profile.',
        zh: '在 {name} 的 GC 日志中查看停顿的原因，并采集内存分配剖析。',
      },
    },
    {
      code: 'jvm.deadlock',
      check: 'contention',
      fault: 'latency',
      when: [{ signal: 'deadlocked', above: 1 }],
      felt: ['slow', 'failing'],
      alerts: DEADLOCKED,
      title: { en: 'has deadlocked threads', zh: '线程死锁' },
      sentence: {
        en: 'Since {since}, {deadlocked} threads of {name} are in a deadlock.',
        zh: '自 {since} 起，{name} 有 {deadlocked} 个线程处于死锁状态。',
      },
      advice: {
        en: 'Take a thread dump of {name}, which names the locks, then restart it.',
        zh: '采集 {name} 的线程转储（其中会列出相关的锁），然后重启。',
      },
    },
    {
      code: 'jvm.lock_contention',
      check: 'contention',
      fault: 'latency',
      when: [{ signal: 'blocked', above: 5, rose: 5 }],
      unless: [{ signal: 'deadlocked', above: 1 }],
      felt: ['slow', 'failing'],
      title: { en: 'has threads waiting for a lock', zh: '线程在等待锁' },
      sentence: {
        en: 'Since {since}, {blocked} threads of {name} are blocked on a lock, against {blocked.usual} before.',
        zh: '自 {since} 起，{name} 有 {blocked} 个线程阻塞在锁上，此前为 {blocked.usual} 个。',
      },
      advice: {
        en: 'Take a thread dump of {name} to see which thread holds the lock, and what it is doing.',
        zh: '采集 {name} 的线程转储，查看哪个线程持有锁，以及它在做什么。',
      },
    },
  ],
};
