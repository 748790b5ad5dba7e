import type { AlertInput } from '@inquest/contracts';

/** The labels by which kube-state-metrics and the kubelet name an object, from the most specific. */
const OBJECT_LABELS = {
  deployment: 'Deployment',
  statefulset: 'StatefulSet',
  daemonset: 'DaemonSet',
  job_name: 'Job',
  cronjob: 'CronJob',
  horizontalpodautoscaler: 'HorizontalPodAutoscaler',
  persistentvolumeclaim: 'PersistentVolumeClaim',
  resourcequota: 'ResourceQuota',
  ingress: 'Ingress',
  workload: 'Workload',
  exported_pod: 'Pod',
  pod: 'Pod',
  node: 'Node',
};

/** Depending on how it is scraped, kube-state-metrics puts its own pod and namespace on series about other things. */
const REPORTER = /kube-state-metrics|node-exporter/;

/** The object that an alert's own labels name. */
export function objectNamedBy(alert: AlertInput | null): { kind: string; name: string } | undefined {
  for (const [label, kind] of Object.entries(OBJECT_LABELS)) {
    const name = alert?.labels[label];
    if (name && !(kind === 'Pod' && REPORTER.test(name))) return { kind, name };
  }
  return undefined;
}

/** A namespace may be an everyday word, so the question must mark it: "namespace shop", "-n shop" or "in shop". */
export function namespaceNamedIn(question: string, namespaces: string[]): string | undefined {
  const words = question.toLowerCase().match(/-n\b|命名空间|[a-z\d]+(?:-+[a-z\d]+)*/g) ?? [];
  const isMarker = (word?: string): boolean => ['namespace', 'ns', '-n', '命名空间'].includes(word ?? '');
  const after = words.find((word, index) => namespaces.includes(word) && isMarker(words[index - 1]));
  const before = words.find((word, index) => namespaces.includes(word) && isMarker(words[index + 1]));
  return after ?? before ?? words.find((word, index) => namespaces.includes(word) && words[index - 1] === 'in');
}
