import { firstOf, rate, sum } from '../queries';
import { state } from '../signals';
import type { Technology } from '../technology';

const CPU = 'container_cpu_usage_seconds_total';
const MEMORY = 'container_memory_working_set_bytes';
const THROTTLED = 'container_cpu_cfs_throttled_periods_total';
// The pod's own cgroup and its pause container are left out, or everything would be counted twice.
const REAL = 'container!~"|POD"';
// Some set-ups keep only the pod's total.
const WHOLE_POD = 'container="",pod!=""';
const CONTAINER = 'cluster, namespace, pod, container';

const used = `${MEMORY}{${REAL},$where}`;
// kube-prometheus drops container_spec_*, which leaves the limit that kube-state-metrics reports.
const memoryShare = [
  `${used} / (container_spec_memory_limit_bytes{${REAL},$where} > 0)`,
  `${used} / on (${CONTAINER}) group_left () max by (${CONTAINER}) (kube_pod_container_resource_limits{resource="memory",$where})`,
].join(' or ');

/** From the cAdvisor in each kubelet. */
export const cadvisor: Technology = {
  id: 'cadvisor',
  title: 'cAdvisor',
  reportedBy: 'the kubelet',
  recognisedBy: [CPU, MEMORY, THROTTLED],
  metrics:
    'container_(cpu_(usage_seconds|cfs_|user_|system_|load_)|memory_(working_set|usage_bytes|rss|cache|max_|swap|mapped|fail|kernel|total_)|spec_|last_seen|start_time|tasks|threads|ulimits|scrape)',
  entity: { kind: 'service', layer: 'service', ofPod: true },
  signals: {
    cpu: {
      query: firstOf(rate(CPU, REAL), rate(CPU, WHOLE_POD)),
      role: 'cpu',
      unit: 'cores',
      name: { en: 'CPU use', zh: 'CPU 用量' },
    },
    memory: {
      query: firstOf(sum(MEMORY, REAL), sum(MEMORY, WHOLE_POD)),
      role: 'memory',
      unit: 'bytes',
      name: { en: 'memory use', zh: '内存用量' },
    },
    throttled: state(
      `max by ($by) (rate(${THROTTLED}{${REAL},$where}[$window]) / (rate(container_cpu_cfs_periods_total{${REAL},$where}[$window]) > 0))`,
      'ratio',
      'the share of periods in which it is throttled',
      '被限流的周期比例',
    ),
    memoryShare: state(
      `max by ($by) (${memoryShare})`,
      'ratio',
      'the share of the memory limit in use',
      '内存上限的使用率',
    ),
  },
  causes: [
    {
      code: 'cadvisor.throttled',
      check: 'stall',
      fault: 'cpu',
      when: [{ signal: 'throttled', above: 0.25, rose: 3 }],
      felt: ['slow', 'failing'],
      alerts: [THROTTLED, 'container_cpu_cfs_throttled_seconds_total'],
      title: { en: 'is throttled at its CPU limit', zh: '达到 CPU 上限被限流' },
      sentence: {
        en: 'Since {since}, {name} is throttled in {throttled} of periods, against {throttled.usual} before.',
        zh: '自 {since} 起，{name} 有 {throttled} 的周期被限流，此前为 {throttled.usual}。',
      },
      advice: {
        en: 'Raise the CPU limit of {name} or add replicas, and find out why it needs more.',
        zh: '提高 {name} 的 CPU 上限或增加副本，并查明它为何需要更多 CPU。',
      },
    },
    {
      code: 'cadvisor.memory_limit',
      check: 'limit',
      fault: 'memory',
      when: [{ signal: 'memoryShare', above: 0.95, rose: 1.1 }],
      felt: ['slow', 'failing'],
      alerts: [MEMORY, 'container_memory_usage_bytes'],
      title: { en: 'is at its memory limit', zh: '达到内存上限' },
      sentence: {
        en: 'Since {since}, {name} uses {memoryShare} of its limit, against {memoryShare.usual} before.',
        zh: '自 {since} 起，{name} 已使用上限的 {memoryShare}，此前为 {memoryShare.usual}。',
      },
      advice: {
        en: 'Take a heap profile of {name} before it is killed. A higher limit buys time.',
        zh: '在 {name} 被终止之前采集堆剖析。提高上限可以争取时间。',
      },
    },
  ],
};
