/**
 * Matches the suffix that a Deployment, Job, DaemonSet or StatefulSet adds to its name to name a pod. PromQL can read
 * it too. Kubernetes makes its suffixes without vowels, so they cannot be words.
 */
export const POD_NAME =
  '(?:-[b-df-hj-np-tv-z2-9]{6,10}|-[0-9]{8,})?-[b-df-hj-np-tv-z2-9]{5}|-[0-9a-f]{8,10}-[a-z0-9]{5}|-[0-9]+';

export const WORKLOAD_LABELS = ['workload', 'deployment', 'statefulset', 'daemonset'];

const ENDING = new RegExp(`(?:${POD_NAME})$`);

export const workloadOf = (pod: string): string => pod.replace(ENDING, '');

/** A target's address without its port. */
export const hostOf = (instance: string): string => instance.replace(/:\d+$/, '');
