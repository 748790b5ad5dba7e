import { firstOf, max, rate } from '../queries';
import { state } from '../signals';
import type { CauseSpec, Technology } from '../technology';

const LAG = [
  'nodejs_eventloop_lag_p99_seconds',
  'nodejs_eventloop_delay_p99',
  'nodejs_eventloop_delay_p99_seconds',
  'nodejs_eventloop_lag_seconds',
];
const LONGEST = [
  'nodejs_eventloop_lag_max_seconds',
  'nodejs_eventloop_delay_max',
  'nodejs_eventloop_delay_max_seconds',
];
const HEAP = ['nodejs_heap_size_used_bytes', 'v8js_memory_heap_used', 'v8js_memory_heap_used_bytes'];
const GC = ['nodejs_gc_duration_seconds_sum', 'v8js_gc_duration_sum', 'v8js_gc_duration_seconds_sum'];

const blocked = {
  code: 'nodejs.event_loop',
  check: 'stall',
  fault: 'cpu',
  felt: ['slow', 'failing'],
  title: { en: 'has a blocked event loop', zh: '事件循环被阻塞' },
  advice: {
    en: 'Take a CPU profile of {name} to find the synchronous work that blocks it.',
    zh: '采集 {name} 的 CPU 剖析，找出阻塞它的同步操作。',
  },
} satisfies Partial<CauseSpec>;

/** From prom-client's default metrics, and from OpenTelemetry's runtime instrumentation for Node.js. */
export const nodejs: Technology = {
  id: 'nodejs',
  title: 'Node.js',
  reportedBy: 'prom-client or OpenTelemetry',
  recognisedBy: LAG,
  metrics: 'nodejs_|v8js_',
  entity: { kind: 'service', layer: 'service' },
  signals: {
    lag: state(
      firstOf(...LAG.map((metric) => max(metric))),
      'seconds',
      'the lag of the event loop (p99)',
      '事件循环延迟（p99）',
    ),
    longest: state(
      firstOf(...LONGEST.map((metric) => max(metric))),
      'seconds',
      'the longest lag of the event loop',
      '事件循环的最长延迟',
    ),
    utilisation: state(
      firstOf(max('nodejs_eventloop_utilization'), max('nodejs_eventloop_utilization_ratio')),
      'ratio',
      'the share of time that the event loop is busy',
      '事件循环繁忙的时间比例',
    ),
    collecting: state(
      firstOf(...GC.map((metric) => rate(metric))),
      'ratio',
      'the share of time in garbage collection',
      '垃圾回收的时间比例',
    ),
    heap: state(
      firstOf(...HEAP.map((metric) => `sum by ($by) (${metric}{$where})`)),
      'bytes',
      'the heap in use',
      '堆内存用量',
    ),
  },
  causes: [
    {
      ...blocked,
      when: [{ signal: 'lag', above: 0.1, rose: 4 }],
      alerts: [...LAG, 'nodejs_eventloop_lag_mean_seconds', 'nodejs_eventloop_lag_p90_seconds'],
      sentence: {
        en: 'Since {since}, the event loop of {name} lags by {lag}, against {lag.usual} before. Synchronous work on the CPU does that.',
        zh: '自 {since} 起，{name} 的事件循环延迟 {lag}，此前为 {lag.usual}。CPU 上的同步计算会造成这种情况。',
      },
    },
    {
      ...blocked,
      when: [{ signal: 'longest', above: 0.5, rose: 8 }],
      alerts: LONGEST,
      sentence: {
        en: 'Since {since}, the event loop of {name} stalls for up to {longest}, against {longest.usual} before.',
        zh: '自 {since} 起，{name} 的事件循环最长停顿 {longest}，此前为 {longest.usual}。',
      },
    },
    {
      ...blocked,
      when: [{ signal: 'utilisation', above: 0.7, rose: 2.5 }],
      alerts: ['nodejs_eventloop_utilization'],
      sentence: {
        en: 'The event loop of {name} is saturated by work on the CPU: since {since} it is busy {utilisation} of the time, against {utilisation.usual} before.',
        zh: '{name} 的事件循环被 CPU 上的工作占满：自 {since} 起 {utilisation} 的时间都在忙，此前为 {utilisation.usual}。',
      },
    },
    {
      code: 'nodejs.garbage_collection',
      check: 'stall',
      fault: 'memory',
      when: [{ signal: 'collecting', above: 0.2, rose: 4 }],
      felt: ['slow', 'failing'],
      title: { en: 'is stalled by garbage collection', zh: '因垃圾回收而停顿' },
      sentence: {
        en: 'Since {since}, {name} spends {collecting} of its time in garbage collection, against {collecting.usual} before.',
        zh: '自 {since} 起，{name} 有 {collecting} 的时间用于垃圾回收，此前为 {collecting.usual}。',
      },
      advice: {
        en: 'Compare the heap of {name} with its limit, and take a heap snapshot.',
        zh: '对比 {name} 的堆用量与上限，并采集堆快照。',
      },
    },
    {
      code: 'nodejs.heap_leak',
      check: 'leak',
      fault: 'memory',
      when: [{ signal: 'heap', climbed: 100 * 2 ** 20, rose: 2.5 }],
      felt: ['slow', 'failing'],
      alerts: HEAP,
      title: { en: 'is leaking memory', zh: '内存泄漏' },
      sentence: {
        en: 'The heap of {name} has grown steadily since {since}, from {heap.usual} to {heap}.',
        zh: '自 {since} 起，{name} 的堆内存持续从 {heap.usual} 增长到 {heap}。',
      },
      advice: { en: 'Take a heap snapshot of {name}, then restart it.', zh: '采集 {name} 的堆快照，然后重启。' },
    },
  ],
};
