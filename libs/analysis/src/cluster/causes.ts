import type { Entity } from '@inquest/contracts';
import type { Cause } from '../causes/cause';
import { command } from '../causes/command';
import type { AnyInput } from '../telemetry';
import type { Entities } from '../topology/entities';
import type { Graph } from '../topology/graph';
import { MINUTE } from '../window';
import { sentences } from '../wording';
import { textOf, worded, wordsFrom } from '../words/phrase';
import { rootFaults, workloadsOf, type Root } from './chains';
import { quotaFault } from './checks/quotas';
import { factsOf, rolloutBefore } from './facts';
import { culpritOf, inNamespace, machine, refOf, type Culprit, type Scene } from './fault';
import type { ClusterState, Workload } from './model/state';
import { sceneOf } from './scene';
import { FAULTS } from './words/faults';

const say = wordsFrom({
  'kubernetes.affects': { en: 'It affects {names}.', zh: '受影响的有 {names}。' },
  'kubernetes.victim': { en: 'It is a victim of {culprit}.', zh: '它是受 {culprit} 影响的一方。' },
  'kubernetes.caller': { en: 'It depends on what {culprit} breaks.', zh: '它依赖的对象因 {culprit} 而故障。' },
  'kubernetes.undo': {
    en: 'If revision {revision} brought this, go back to the one before.',
    zh: '如果问题由第 {revision} 个版本引入，请回滚到上一个版本。',
  },
});

const HOUR = 60 * MINUTE;
/** A fault this much older than the trouble fits it half as well. After a week, it hardly fits at all. */
const STALE = 24 * HOUR;
/** And so does one that began this long after the time that was asked about. */
const LATE = HOUR;
/** What is left of a lead's timing, which keeps it from being a verdict. */
const LEAD = 0.35;
const CAUSES_KEPT = 20;
const ABOUT_OBJECTS = /^Kube(Pod|Container|Deployment|StatefulSet|DaemonSet|Hpa|Quota|Node)|crash|restart|oom|pending|not_?ready|replica|rollout|evict|image_?pull|job/i;

/** The objects show the present, so time only rules out what was broken long before, or not yet. */
function timingOf({ since }: Root, { noticedAt, until }: AnyInput, now: number): number {
  const began = since ?? now;
  const distance = began < noticedAt ? (noticedAt - began) / STALE : Math.max(0, began - (until ?? noticedAt)) / LATE;
  return 1 / (1 + distance ** 2);
}

/** An alert about a quota is answered by its fullest resource, even while it blocks nothing. */
function fullQuota({ cluster }: Scene, name: string): Root[] {
  const quota = cluster.state.quotas?.find((one) => one.name === name && one.namespace === cluster.state.focus);
  const shareOf = (resource: string): number => (quota?.used[resource] ?? 0) / (quota?.hard[resource] || Infinity);
  const [fullest] = Object.keys(quota?.hard ?? {}).sort((a, b) => shareOf(b) - shareOf(a));
  if (!quota || !fullest || shareOf(fullest) < 0.9) return [];
  return [{ ...quotaFault(quota, fullest, 'quota_full'), victims: [], callers: [] }];
}

function addEdges({ cluster, calls }: Scene, entityOf: (culprit: Culprit) => Entity, graph: Graph): void {
  const { focus } = cluster.state;
  // Across a whole cluster, only what is unwell is worth a place in the model.
  const isUnwell = (workload: Workload): boolean => cluster.readyCount(workload) < workload.desired;
  const isSmall = cluster.workloads.length <= 200;
  for (const workload of focus ? cluster.workloadsIn(focus) : cluster.workloads) {
    const callees = calls.dependenciesOf(workload);
    if (workload.kind === 'Job' || !(focus || isSmall || isUnwell(workload) || callees.some(isUnwell))) continue;
    const entity = entityOf(culpritOf(workload));
    for (const callee of callees) graph.addCall(entity, entityOf(culpritOf(callee)), 'objects');
    for (const { node } of cluster.livePodsOf(workload)) if (node) graph.addPlacement(entity, entityOf(machine(node)));
  }
}

function adviceOf(root: Root, now: number): Cause['advice'] {
  const { code, params, kubectl, workload } = root;
  const own = { text: textOf(worded(code, FAULTS[code].advice, params)), command: command('kubectl', ...kubectl) };
  const rollout = rolloutBefore(root, now);
  if (!rollout || !workload || kubectl.includes('undo') || kubectl.some((word) => word.startsWith('service/'))) return [own];
  const undo = command('kubectl', ...inNamespace(workload, 'rollout', 'undo', refOf(workload)));
  return [own, { text: textOf(say('kubernetes.undo', { revision: rollout.revision })), command: undo }];
}

function causesIn(state: ClusterState, source: number, input: AnyInput, entities: Entities, graph: Graph): Cause[] {
  const scene = sceneOf(state, input);
  const { cluster, asked, named } = scene;
  const { alert } = input;
  const entityOf = ({ kind, name, namespace }: Culprit): Entity =>
    entities.get(name, { cluster: entities.home.cluster, namespace: namespace || undefined }, kind);
  addEdges(scene, entityOf, graph);

  const isInFocus = ({ namespace }: { namespace: string }): boolean => !state.focus || namespace === state.focus;
  const isNamed = ({ culprit }: Root): boolean => culprit.name === named?.name && named.kind !== 'Pod';
  const found = rootFaults(scene).filter(
    (root) => isNamed(root) || [root.culprit, ...workloadsOf(root), ...root.callers].some(isInFocus),
  );
  const roots = named?.kind === 'ResourceQuota' && !found.some(isNamed) ? [...found, ...fullQuota(scene, named.name)] : found;
  const isOfObjects = !alert || ABOUT_OBJECTS.test(alert.name ?? alert.labels.alertname ?? '');
  const isAskedOf = (root: Root): boolean => isNamed(root) || workloadsOf(root).some((workload) => asked.has(workload));
  const timing = (root: Root): number => (isOfObjects && isAskedOf(root) ? 1 : timingOf(root, input, state.at));
  const rivals = asked.size ? roots.filter((root) => isAskedOf(root) || root.callers.some((one) => asked.has(one))) : roots;
  const isProven = rivals.some((root) => !root.doubt && timing(root) > 0.5);
  const isInQuestion = !alert && !input.service && !asked.size;
  const hasMetrics = input.telemetry.some(({ metrics, spans }) => metrics?.length || spans?.length);
  // A workload with a fault of its own would be broken anyway.
  const broken = new Set(roots.flatMap(({ workload, doubt }) => (workload && !doubt ? [workload] : [])));

  const causeOf = (root: Root): Cause => {
    const { code, culprit, params, doubt, victims, callers } = root;
    const { check, fault, title, reason } = FAULTS[code];
    const isLead = doubt === 'lead' || (doubt === 'likely' && isProven);
    const own = worded(`kubernetes.${code}`, reason, params);
    const others = [...new Set(victims.map((victim) => culpritOf(victim).name))].filter((name) => !Object.values(params).includes(name));
    const victimOf = (workload: Workload, phrase: 'kubernetes.victim' | 'kubernetes.caller'): NonNullable<Cause['victims']>[number] => ({
      ...entityOf(culpritOf(workload)),
      reason: textOf(say(phrase, { culprit: culprit.name })),
    });
    const facts = factsOf(cluster, root);
    const isFelt = root.cutsOff || !root.workload || victims.length > 0 || isShort(scene, root.workload);
    return {
      code: `kubernetes.${code}`,
      check,
      entity: entityOf(culprit),
      fault,
      title: textOf(worded(code, title, params)),
      reason: sentences(own, others.length > 0 && say('kubernetes.affects', { names: others })),
      advice: adviceOf(root, state.at),
      facts: (facts.length ? facts : [{ text: own }]).map((fact) => ({ since: root.since, ...fact, source })),
      felt: isFelt ? ['failing', 'slow'] : ['failing'],
      weak: isLead,
      since: null,
      timing: timing(root) * (isLead ? LEAD : 1),
      ofObject: true,
      inQuestion: isInQuestion,
      // Where there are metrics too, a question may be about a fault that no object shows.
      measured: isOfObjects && (Boolean(alert) || !hasMetrics) && (asked.size || named ? isAskedOf(root) : isInQuestion || Boolean(alert && state.focus)),
      victims: [
        ...victims.filter(isInFocus).map((victim) => victimOf(victim, 'kubernetes.victim')),
        ...callers.filter((one) => isInFocus(one) && !broken.has(one)).map((caller) => victimOf(caller, 'kubernetes.caller')),
      ],
    };
  };
  return roots
    .toSorted((a, b) => Number(isAskedOf(b)) - Number(isAskedOf(a)) || timing(b) - timing(a))
    .slice(0, CAUSES_KEPT)
    .map(causeOf);
}

const isShort = ({ cluster }: Scene, workload: Workload): boolean => cluster.readyCount(workload) < workload.desired;

/** What is broken among the objects of each cluster that was read, and why. See docs/kubernetes.md. */
export function clusterCauses(input: AnyInput, entities: Entities, graph: Graph): Cause[] {
  return input.telemetry.flatMap(({ cluster }, source) => (cluster ? causesIn(cluster, source, input, entities, graph) : []));
}
