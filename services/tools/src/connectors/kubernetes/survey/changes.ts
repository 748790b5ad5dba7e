import { groupBy } from '@inquest/analysis';
import { showDifference, type ClusterState, type Rollout, type Workload } from '@inquest/analysis/cluster';
import type { Change } from '@inquest/contracts';
import type { Range } from '../../../tool/window';
import { rolloutsOf, type Revision } from '../reduce/revisions';

const keyOf = ({ namespace, owner }: Pick<Revision, 'namespace' | 'owner'>): string =>
  `${owner?.kind} ${namespace}/${owner?.name}`;

/**
 * Sets each workload's latest rollout, and returns the rollouts within the range. A first revision is not counted as a
 * change.
 */
export function addRollouts(state: ClusterState, revisions: Revision[], { from, to }: Range): Map<Workload, Rollout[]> {
  const revisionsOf = groupBy(revisions, keyOf);
  const podsOf = groupBy(state.pods, keyOf);
  const recent = new Map<Workload, Rollout[]>();
  for (const workload of state.workloads) {
    const key = keyOf({ namespace: workload.namespace, owner: workload });
    const rollouts = rolloutsOf(revisionsOf.get(key) ?? [], podsOf.get(key) ?? [], from);
    workload.rollout = rollouts.at(-1);
    const within = rollouts.filter(({ at, revision }) => revision > 1 && at >= from && at <= to);
    if (within.length) recent.set(workload, within);
  }
  return recent;
}

function rolloutChange({ kind, namespace, name }: Workload, { revision, at, differences, origin }: Rollout): Change {
  const what = differences.length ? `: ${differences.map(showDifference).join('; ')}` : '';
  const description = `${kind} ${namespace}/${name}, revision ${revision}${what}${origin ? ` (${origin})` : ''}`;
  return { time: new Date(at).toISOString(), service: name, kind: 'rollout', description };
}

function configChanges({ configMaps = [], workloads, specs }: ClusterState, { from, to }: Range): Change[] {
  const edited = configMaps.filter(
    ({ createdAt, changedAt }) => changedAt > createdAt && changedAt >= from && changedAt <= to,
  );
  return edited.flatMap(({ namespace, name, changedAt, changedKeys }) => {
    const uses = (workload: Workload): boolean =>
      workload.namespace === namespace &&
      workload.kind !== 'Job' &&
      Boolean(
        specs[workload.spec]?.containers.some((container) => container.configMaps.some((one) => one.name === name)),
      );
    const description = `ConfigMap ${namespace}/${name}${changedKeys.length ? `: ${changedKeys.join(', ')}` : ''}`;
    const time = new Date(changedAt).toISOString();
    return workloads.filter(uses).map((workload) => ({ time, service: workload.name, kind: 'config', description }));
  });
}

export function changesOf(state: ClusterState, rollouts: Map<Workload, Rollout[]>, range: Range): Change[] {
  const ofRollouts = [...rollouts].flatMap(([workload, own]) => own.map((rollout) => rolloutChange(workload, rollout)));
  return [...ofRollouts, ...configChanges(state, range)].sort((a, b) => a.time.localeCompare(b.time));
}
