import { max } from '../queries';
import { state } from '../signals';
import type { CauseSpec, Technology } from '../technology';

const WAITING = 'kube_pod_container_status_waiting_reason';
const INIT_WAITING = 'kube_pod_init_container_status_waiting_reason';
const RESTARTS = 'kube_pod_container_status_restarts_total';
const TERMINATED = 'kube_pod_container_status_last_terminated_reason';
const UNSCHEDULABLE = 'kube_pod_status_unschedulable';

/**
 * A container stops waiting for a moment each time that it is retried, so the query takes a range to cover that gap.
 */
function waiting(reasons: string): string {
  const selectors = [WAITING, INIT_WAITING].map(
    (metric) => `max_over_time(${metric}{reason=~"${reasons}",$where}[2m])`,
  );
  return `max by ($by) (${selectors.join(' or ')}) > 0`;
}

const cannotRun = { check: 'down', fault: 'down', felt: ['failing', 'slow'] } satisfies Partial<CauseSpec>;

/** Pods, from kube-state-metrics. */
export const kubePods: Technology = {
  id: 'kube-pods',
  title: 'Kubernetes pods',
  reportedBy: 'kube-state-metrics',
  recognisedBy: [WAITING, RESTARTS, UNSCHEDULABLE],
  metrics: 'kube_pod_',
  entity: { kind: 'service', layer: 'service', ofPod: true },
  signals: {
    crashing: state(waiting('CrashLoopBackOff'), 'none', 'the crash loop', '崩溃循环'),
    // The last reason stays for as long as the pod does, so it counts only beside a recent restart.
    killed: state(
      `max by ($by) (increase(${RESTARTS}{$where}[6m]) > 0 and ignoring (reason) ${TERMINATED}{reason="OOMKilled",$where} > 0)`,
      'count',
      'restarts for lack of memory',
      '因内存不足而重启的次数',
    ),
    noImage: state(
      waiting('ImagePullBackOff|ErrImagePull|ErrImageNeverPull|InvalidImageName'),
      'none',
      'the wait for an image',
      '等待镜像',
    ),
    notCreated: state(
      waiting('CreateContainerConfigError|CreateContainerError|RunContainerError'),
      'none',
      'the failure to create a container',
      '容器创建失败',
      { by: ['reason'] },
    ),
    unschedulable: state(`${max(UNSCHEDULABLE)} > 0`, 'none', 'the wait for a node', '等待节点'),
  },
  causes: [
    {
      ...cannotRun,
      code: 'kube-pods.oom_killed',
      check: 'limit',
      fault: 'memory',
      when: [{ signal: 'killed', above: 0.5 }],
      alerts: [TERMINATED, RESTARTS, WAITING],
      title: { en: 'is being killed for lack of memory', zh: '因内存不足被终止' },
      sentence: {
        en: 'Since {since}, a container of {name} has been killed (OOMKilled) and restarted.',
        zh: '自 {since} 起，{name} 的容器被终止（OOMKilled）并重启。',
      },
      advice: {
        en: 'Raise the memory limit of {name}, or roll back the release that made it need more.',
        zh: '提高 {name} 的内存上限，或回滚导致内存增加的发布。',
      },
    },
    {
      ...cannotRun,
      code: 'kube-pods.crash_loop',
      stopped: true,
      when: [{ signal: 'crashing', above: 1 }],
      unless: [{ signal: 'killed', above: 0.5 }],
      alerts: [WAITING, RESTARTS],
      title: { en: 'is crash-looping', zh: '反复崩溃' },
      sentence: {
        en: '{name} has been crash-looping since {since}: a container of it exits each time that it is restarted.',
        zh: '自 {since} 起 {name} 反复崩溃：其容器每次重启后都会退出。',
      },
      advice: {
        en: 'Read the last log of the crashed container of {name}, with kubectl logs --previous.',
        zh: '用 kubectl logs --previous 查看 {name} 崩溃容器的最后日志。',
      },
    },
    {
      ...cannotRun,
      code: 'kube-pods.image_pull',
      check: 'mismatch',
      when: [{ signal: 'noImage', above: 1 }],
      alerts: [WAITING],
      title: { en: 'cannot pull its image', zh: '无法拉取镜像' },
      sentence: {
        en: 'Since {since}, a pod of {name} cannot start, because its image cannot be pulled.',
        zh: '自 {since} 起，{name} 的 Pod 因无法拉取镜像而不能启动。',
      },
      advice: {
        en: 'Check the image name and tag of {name}, and its pull secret. The pod’s events give the registry’s answer.',
        zh: '检查 {name} 的镜像名称、标签和拉取凭据。Pod 的事件中有镜像仓库的答复。',
      },
    },
    {
      ...cannotRun,
      code: 'kube-pods.cannot_start',
      check: 'mismatch',
      when: [{ signal: 'notCreated', above: 1 }],
      alerts: [WAITING],
      title: { en: 'cannot create its container', zh: '无法创建容器' },
      sentence: {
        en: 'Since {since}, a container of {name} cannot be created ({reason}).',
        zh: '自 {since} 起，{name} 的容器无法创建（{reason}）。',
      },
      advice: {
        en: 'Read the pod’s events. A Secret, a ConfigMap or a command that {name} names may not exist.',
        zh: '查看 Pod 的事件。{name} 引用的 Secret、ConfigMap 或命令可能不存在。',
      },
    },
    {
      ...cannotRun,
      code: 'kube-pods.unschedulable',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'unschedulable', above: 1 }],
      // Pods that an autoscaler adds in an incident often wait for a node.
      weak: true,
      alerts: [UNSCHEDULABLE, 'kube_pod_status_phase'],
      title: { en: 'cannot be scheduled', zh: '无法调度' },
      sentence: {
        en: 'Since {since}, a pod of {name} is pending, because no node can take it.',
        zh: '自 {since} 起，{name} 的 Pod 处于 Pending 状态，因为没有节点可以容纳它。',
      },
      advice: {
        en: 'Compare the requests, selectors and tolerations of {name} with the nodes.',
        zh: '将 {name} 的资源请求、选择器和容忍度与各节点进行比对。',
      },
      command: 'kubectl get events --all-namespaces --field-selector reason=FailedScheduling',
    },
  ],
};
