import type { ControllerRevision, ReplicaSet } from 'kubernetes-types/apps/v1';
import type { PodTemplateSpec } from 'kubernetes-types/core/v1';
import type { Pod, Rollout } from '@inquest/analysis/cluster';
import { differencesOf } from './differences';
import { metaOf } from './fields';

const ANNOTATION = 'deployment.kubernetes.io/revision';
const HASHES = ['controller-revision-hash', 'pod-template-hash'];

/** A ReplicaSet, or the ControllerRevision of a StatefulSet or DaemonSet. Its template is never stored. */
export interface Revision {
  name: string;
  namespace: string;
  owner?: { kind: string; name: string };
  number: number;
  createdAt: number;
  /** Whether it has been the current revision before, as after a rollback. */
  reused: boolean;
  hash?: string;
  template: PodTemplateSpec;
}

export function revisionOf(object: ReplicaSet & Partial<Omit<ControllerRevision, 'kind'>>): Revision {
  const { annotations = {}, labels = {}, ownerReferences = [] } = object.metadata ?? {};
  const { name, namespace, createdAt } = metaOf(object);
  const spec = object.spec ?? (object.data as Pick<ReplicaSet, 'spec'> | undefined)?.spec;
  return {
    name,
    namespace,
    createdAt,
    owner: ownerReferences[0],
    number: object.revision ?? Number(annotations[ANNOTATION] ?? 0),
    reused: `${ANNOTATION}-history` in annotations,
    hash: HASHES.map((label) => labels[label]).find(Boolean),
    template: spec?.template ?? {},
  };
}

/**
 * Finds when a revision was rolled out. A rollback renumbers an old revision, so only its pods show when that happened.
 */
function timeOf(revision: Revision, previous: Revision | undefined, pods: Pod[]): number | undefined {
  const since = previous?.createdAt ?? 0;
  if (!revision.reused && revision.createdAt >= since) return revision.createdAt;
  // A StatefulSet's pods name their revision by its name, and the others by its hash.
  const isOwn = ({ labels }: Pod): boolean =>
    HASHES.some((label) => labels[label] && [revision.name, revision.hash].includes(labels[label]));
  // A rollout that failed leaves some of the pods from before it.
  const starts = pods.filter(isOwn).map(({ createdAt }) => createdAt);
  return starts.filter((start) => start >= since).sort((a, b) => a - b)[0];
}

/** Lists a workload's rollouts since `from`, oldest first. Its latest rollout is always included. */
export function rolloutsOf(revisions: Revision[], pods: Pod[], from: number): Rollout[] {
  const ordered = revisions.toSorted((a, b) => a.number - b.number);
  return ordered.flatMap((revision, index) => {
    const previous = ordered[index - 1];
    const at = timeOf(revision, previous, pods);
    if (at === undefined || (at < from && index < ordered.length - 1)) return [];
    return {
      revision: revision.number,
      at,
      differences: previous ? differencesOf(previous.template, revision.template) : [],
    };
  });
}
