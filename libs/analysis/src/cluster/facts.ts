import type { Fact } from '../causes/fact';
import { shorten } from '../wording';
import { moment, worded, wordsFrom } from '../words/phrase';
import { workloadsOf, type Root } from './chains';
import type { Quote } from './fault';
import type { Cluster } from './model/cluster';
import type { Difference, Workload } from './model/state';
import { FAULTS } from './words/faults';

const say = wordsFrom({
  'kubernetes.pods_ready': {
    en: '{kind} {name} has {ready} of {desired} pods ready.',
    zh: '{kind} {name} 的 {desired} 个 Pod 中有 {ready} 个就绪。',
  },
  'kubernetes.pods_unwell': {
    en: '{kind} {name} has {ready} of {desired} pods ready. {pod} is {state}, with a restart count of {restarts}.',
    zh: '{kind} {name} 的 {desired} 个 Pod 中有 {ready} 个就绪。{pod} 处于 {state}，已重启 {restarts} 次。',
  },
  'kubernetes.pods_waiting': {
    en: '{kind} {name} has {ready} of {desired} pods ready, and {pod} is {state}.',
    zh: '{kind} {name} 的 {desired} 个 Pod 中有 {ready} 个就绪，{pod} 处于 {state}。',
  },
  'kubernetes.pods_restarted': {
    en: '{kind} {name} has been restarting: {pod} has a restart count of {restarts}.',
    zh: '{kind} {name} 发生过重启：{pod} 已重启 {restarts} 次。',
  },
  'kubernetes.said': { en: 'Kubernetes says of {about}: {message}', zh: 'Kubernetes 对 {about} 的报告：{message}' },
  'kubernetes.logged': { en: 'The log of {about} says: {message}', zh: '{about} 的日志：{message}' },
  'kubernetes.rolled_out': {
    en: 'Revision {revision} of {name}, at {time}, changed {differences}.',
    zh: '{name} 的第 {revision} 个版本（{time}）更改了 {differences}。',
  },
  'kubernetes.rolled_out_from': {
    en: 'Revision {revision} of {name}, at {time}, changed {differences}. It came from {origin}.',
    zh: '{name} 的第 {revision} 个版本（{time}）更改了 {differences}。来源：{origin}。',
  },
});

const MESSAGE_LENGTH = 500;
const WORKLOADS_SHOWN = 3;
/** A rollout this long before a fault is worth a look. */
const ROLLOUT_LEAD = 6 * 3_600_000;

export function showDifference({ field, from, to }: Difference): string {
  return from === undefined && to === undefined ? field : `${field}: ${from ?? '∅'} → ${to ?? '∅'}`;
}

function podsFact(cluster: Cluster, workload: Workload): Fact {
  const { kind, name, desired } = workload;
  const counts = { kind, name, desired, ready: cluster.readyCount(workload) };
  const restartsOf = ({ containers }: { containers: { restarts: number }[] }): number =>
    containers.reduce((sum, { restarts }) => sum + restarts, 0);
  const pods = cluster.livePodsOf(workload);
  const pod = pods.find(({ ready }) => !ready) ?? pods.find(restartsOf);
  const part = pod || counts.ready < desired ? 'impact' : undefined;
  if (!pod) return { text: say('kubernetes.pods_ready', counts), part };
  const waiting = pod.containers
    .map((container) => container.waiting?.reason)
    .find((reason) => reason && reason !== 'PodInitializing');
  const state = waiting ?? (pod.phase === 'Running' && !pod.ready ? 'NotReady' : pod.phase);
  const restarts = restartsOf(pod);
  const unwell = pod.ready && counts.ready >= desired ? 'kubernetes.pods_restarted' : 'kubernetes.pods_unwell';
  const code = restarts ? unwell : 'kubernetes.pods_waiting';
  return { text: say(code, { ...counts, pod: pod.name, state, restarts }), part };
}

function quoteFact({ from, about, lines }: Quote): Fact {
  const [first = '', ...more] = lines.map((line) => shorten(line.trim(), MESSAGE_LENGTH));
  if (from === 'kubernetes') return { text: say('kubernetes.said', { about, message: first }) };
  return { kind: 'log', text: say('kubernetes.logged', { about, message: first }), examples: more };
}

/** The rollout that may have brought a fault, if it changed anything. */
export function rolloutBefore({ workload, since }: Root, now: number): Workload['rollout'] {
  const rollout = workload?.rollout;
  return rollout?.differences.length && rollout.at > (since ?? now) - ROLLOUT_LEAD ? rollout : undefined;
}

/** The fault, and what was seen of it: what was said, the state of its pods, and what had changed. */
export function factsOf(cluster: Cluster, root: Root): Fact[] {
  const isUnhealthy = (workload: Workload): boolean =>
    workload.kind !== 'Job' && (workload === root.workload || cluster.readyCount(workload) < workload.desired);
  const shown = workloadsOf(root).filter(isUnhealthy).slice(0, WORKLOADS_SHOWN);
  const facts: Fact[] = [
    { text: worded(FAULTS[root.code].reason, root.params), since: root.since, part: 'reason' },
    ...(root.quotes ?? []).map(quoteFact),
    ...shown.map((workload) => podsFact(cluster, workload)),
  ];
  const rollout = rolloutBefore(root, cluster.now);
  if (!rollout) return facts;
  const { revision, at, differences, origin } = rollout;
  const params = { name: root.culprit.name, revision, time: moment(at), differences: differences.map(showDifference) };
  const text = origin ? say('kubernetes.rolled_out_from', { ...params, origin }) : say('kubernetes.rolled_out', params);
  return [...facts, { kind: 'change', text, since: at }];
}
