import type { ObjectMeta } from 'kubernetes-types/meta/v1';
import type { Workload } from '@inquest/analysis/cluster';
import { namespacesFor } from '../api';
import type { Reader } from './reader';

/** What Argo CD or Flux applied, and from which commit. */
interface Origin {
  text: string;
  /** Each is written as `kind namespace/name`. */
  objects: string[];
}

interface Application {
  metadata?: ObjectMeta;
  status?: {
    resources?: { kind: string; namespace?: string; name: string }[];
    history?: { revision?: string; revisions?: string[] }[];
    operationState?: { syncResult?: { revision?: string; revisions?: string[] } };
  };
}

interface Kustomization {
  metadata?: ObjectMeta;
  status?: { lastAttemptedRevision?: string; lastAppliedRevision?: string; inventory?: { entries?: { id: string }[] } };
}

const shortened = (revision: string): string => revision.replace(/(sha1:)?([\da-f]{7})[\da-f]{33}/g, '$2');

function ofApplication({ metadata, status = {} }: Application): Origin {
  // A sync that is still waiting for its pods is not in the history yet.
  const { revision, revisions = [] } = status.operationState?.syncResult ?? status.history?.at(-1) ?? {};
  const commit = shortened(revision || revisions.join(' '));
  return {
    text: `Argo CD ${metadata?.name}${commit && ` @ ${commit}`}`,
    objects: (status.resources ?? []).map(({ kind, namespace, name }) => `${kind} ${namespace}/${name}`),
  };
}

function ofKustomization({ metadata, status = {} }: Kustomization): Origin {
  const commit = shortened(status.lastAttemptedRevision ?? status.lastAppliedRevision ?? '');
  const objects = (status.inventory?.entries ?? []).map(({ id }) => {
    const [namespace, name, , kind] = id.split('_');
    return `${kind} ${namespace}/${name}`;
  });
  return { text: `Flux ${metadata?.name}${commit && ` @ ${commit}`}`, objects };
}

/** Names the commit behind each of these workloads' latest rollouts, where Argo CD or Flux applied it. */
export async function addOrigins(reader: Reader, workloads: Workload[], groups: Map<string, string>): Promise<void> {
  if (!workloads.length) return;
  const read = async <Raw>(
    apiVersion: string | undefined,
    kind: string,
    reduce: (raw: Raw) => Origin,
  ): Promise<Origin[]> => {
    if (!apiVersion) return [];
    const resource = { apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced: true };
    return (await reader.all(resource, namespacesFor(reader.context), reduce)) ?? [];
  };
  const origins = await Promise.all([
    read(groups.get('argoproj.io'), 'Application', ofApplication),
    read(groups.get('kustomize.toolkit.fluxcd.io'), 'Kustomization', ofKustomization),
  ]);
  const byObject = new Map(
    origins.flat().flatMap(({ text, objects }) => objects.map((object) => [object, text] as const)),
  );
  for (const { kind, namespace, name, rollout } of workloads)
    if (rollout) rollout.origin = byObject.get(`${kind} ${namespace}/${name}`);
}
