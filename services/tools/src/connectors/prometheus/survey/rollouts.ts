import { firstSample } from '@inquest/analysis';
import type { Change } from '@inquest/contracts';
import { aggregate, selector } from '../promql/selector';
import type { Range } from '../api';
import type { Source } from '../source';

/** Each rollout of a Deployment makes a ReplicaSet, whose date kube-state-metrics reports. A rollback reuses an old one. */
export async function findRollouts({ api, conventions, scope }: Source, { start, end }: Range): Promise<Change[]> {
  if (!conventions.present(['replicaset']).length) return [];
  const recent = `${selector('kube_replicaset_created', scope)} > ${start}`;
  const sets = await api.instant(aggregate('max', ['replicaset'], recent), end);
  return sets.map(({ labels: { replicaset = '' }, values }) => ({
    time: new Date(Math.min(firstSample(values), end) * 1000).toISOString(),
    service: replicaset.replace(/-[^-]+$/, ''),
    kind: 'rollout',
    description: `ReplicaSet ${replicaset}`,
  }));
}
