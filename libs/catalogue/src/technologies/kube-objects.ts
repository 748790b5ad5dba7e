import { firstOf, max } from '../queries';
import { state } from '../signals';
import type { Technology } from '../technology';

const WANTED = [
  'kube_deployment_spec_replicas',
  'kube_statefulset_replicas',
  'kube_daemonset_status_desired_number_scheduled',
];
const READY = [
  'kube_deployment_status_replicas_available',
  'kube_statefulset_status_replicas_ready',
  'kube_daemonset_status_number_available',
];
const CONDITION = 'kube_deployment_status_condition';
/** An alert on one of these says that a workload lacks pods. */
const SHORT_OF_PODS = [...READY, CONDITION, 'kube_deployment_status_replicas_unavailable'];
const wanted = firstOf(...WANTED.map((metric) => max(metric)));

/** Deployments, StatefulSets and DaemonSets, from kube-state-metrics. */
export const kubeWorkloads: Technology = {
  id: 'kube-workloads',
  title: 'Kubernetes workloads',
  reportedBy: 'kube-state-metrics',
  recognisedBy: WANTED,
  metrics: 'kube_(deployment|statefulset|daemonset|replicaset)_',
  entity: { kind: 'service', layer: 'service', namedBy: ['deployment', 'statefulset', 'daemonset'] },
  signals: {
    wanted: state(wanted, 'count', 'replicas wanted', '期望的副本数', { bad: 'down' }),
    available: state(
      `${firstOf(...READY.map((metric) => max(metric)))} / (${wanted} > 0)`,
      'ratio',
      'the share of replicas that are available',
      '可用副本的比例',
      { bad: 'down' },
    ),
    refused: state(
      `${max(CONDITION, 'condition="ReplicaFailure",status="true"')} > 0`,
      'none',
      'the refusal of its pods',
      'Pod 创建被拒绝',
    ),
  },
  causes: [
    {
      code: 'kube-workloads.refused',
      check: 'mismatch',
      fault: 'down',
      when: [{ signal: 'refused', above: 1 }],
      felt: ['failing', 'slow'],
      alerts: SHORT_OF_PODS,
      title: { en: 'has its pods refused', zh: 'Pod 创建被拒绝' },
      sentence: {
        en: 'Since {since}, the API server has refused to create the pods of {name}.',
        zh: '自 {since} 起，API Server 一直拒绝创建 {name} 的 Pod。',
      },
      advice: {
        en: 'Read the events of {name}, which name the quota, limit range, service account or webhook that refuses them.',
        zh: '查看 {name} 的事件，其中会指出拒绝它们的配额、LimitRange、ServiceAccount 或 Webhook。',
      },
      command: 'kubectl get events --all-namespaces --field-selector reason=FailedCreate',
    },
    {
      code: 'kube-workloads.scaled_to_zero',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'wanted', below: 0 }],
      stopped: true,
      felt: ['failing', 'slow'],
      title: { en: 'is scaled to zero', zh: '副本数被缩为零' },
      sentence: {
        en: '{name} was scaled to zero replicas at {since}, from {wanted.usual}.',
        zh: '{name} 的副本数于 {since} 从 {wanted.usual} 缩为零。',
      },
      advice: {
        en: 'Find out who or what scaled {name} down, and scale it up again.',
        zh: '查明是谁或什么缩减了 {name}，并恢复其副本数。',
      },
    },
    {
      code: 'kube-workloads.unavailable',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'available', below: 0.67 }],
      felt: ['failing', 'slow'],
      // Readiness probes also fail when a dependency does, and new replicas take time to start.
      weak: true,
      alerts: SHORT_OF_PODS,
      title: { en: 'has unavailable replicas', zh: '有副本不可用' },
      sentence: {
        en: 'Since {since}, {available} of the replicas that {name} should have are available.',
        zh: '自 {since} 起，{name} 的可用副本仅为期望数量的 {available}。',
      },
      advice: {
        en: 'Describe the pods of {name} to see why they are missing or not ready.',
        zh: '查看 {name} 各 Pod 的详情，了解它们为何缺失或未就绪。',
      },
    },
  ],
};

/** Jobs, from kube-state-metrics. */
export const kubeJobs: Technology = {
  id: 'kube-jobs',
  title: 'Kubernetes Jobs',
  reportedBy: 'kube-state-metrics',
  recognisedBy: ['kube_job_failed', 'kube_job_status_failed'],
  metrics: 'kube_(job|cronjob)_',
  entity: { kind: 'job', layer: 'service', namedBy: ['job_name'] },
  signals: { failed: state(`${max('kube_job_failed', 'condition="true"')} > 0`, 'none', 'the failure', '失败状态') },
  causes: [
    {
      code: 'kube-jobs.failed',
      check: 'down',
      fault: 'errors',
      when: [{ signal: 'failed', above: 1 }],
      felt: [],
      alerts: ['kube_job_failed', 'kube_job_status_failed'],
      title: { en: 'has failed', zh: '执行失败' },
      sentence: {
        en: 'The Job {name} failed at {since}, and Kubernetes will not try it again.',
        zh: 'Job {name} 于 {since} 失败，Kubernetes 不会再重试。',
      },
      advice: {
        en: 'Read the log of the last pod of {name}, and run the Job again once that is fixed.',
        zh: '查看 {name} 最后一个 Pod 的日志，修复后重新运行该 Job。',
      },
    },
  ],
};

/** ResourceQuotas, from kube-state-metrics. */
export const kubeQuotas: Technology = {
  id: 'kube-quotas',
  title: 'Kubernetes quotas',
  reportedBy: 'kube-state-metrics',
  recognisedBy: ['kube_resourcequota'],
  metrics: 'kube_resourcequota',
  entity: { kind: 'quota', layer: 'service', namedBy: ['resourcequota'] },
  signals: {
    used: state(
      `${max('kube_resourcequota', 'type="used"')} / (${max('kube_resourcequota', 'type="hard"')} > 0)`,
      'ratio',
      'the share of the quota in use',
      '配额使用率',
      { by: ['resource'] },
    ),
  },
  causes: [
    {
      code: 'kube-quotas.used_up',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'used', above: 0.98 }],
      felt: [],
      alerts: ['kube_resourcequota'],
      title: { en: 'is running out of quota', zh: '配额告急' },
      sentence: {
        en: 'Since {since}, {used} of the quota {name} for {resource} is used. Anything that would exceed it is refused.',
        zh: '自 {since} 起，配额 {name} 的 {resource} 已使用 {used}。超出配额的对象会被拒绝创建。',
      },
      advice: {
        en: 'Raise {resource} in the quota {name}, or remove what its namespace no longer needs.',
        zh: '提高配额 {name} 中的 {resource}，或删除该命名空间不再需要的对象。',
      },
      command: 'kubectl describe resourcequota --all-namespaces',
    },
  ],
};
