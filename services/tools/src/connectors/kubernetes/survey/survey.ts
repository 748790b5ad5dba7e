import type { Namespace } from 'kubernetes-types/core/v1';
import { z } from 'zod';
import {
  logsWorthReading,
  namespaceNamedIn,
  objectNamedBy,
  relatedNamespaces,
  type ClusterState,
} from '@inquest/analysis/cluster';
import type { Subject } from '@inquest/contracts';
import type { ToolContext, ToolResult } from '../../../tool/connector';
import { shaped } from '../../../tool/reply-shape';
import { namespaceOf } from '../../../tool/scope';
import { windowOf } from '../../../tool/window';
import { linkTo, namespacesFor, type Context, type Settings } from '../api';
import { Specs } from '../reduce/pods';
import { pathOf, resourceNamed } from '../resources';
import { addRollouts, changesOf } from './changes';
import { excerptOf } from './excerpt';
import { readLogs } from './logs';
import { addRequests, joined, readClusterWide, readLeases, readNamespaces } from './objects';
import { addOrigins } from './origins';
import { Reader } from './reader';

const ROWS_IN_EXCERPT = 5;
const groupList = z.object({
  groups: z.array(z.object({ name: z.string(), preferredVersion: z.object({ groupVersion: z.string() }).optional() })),
});

/** The version in which the cluster serves each API group. */
async function readGroups({ http }: Context): Promise<Map<string, string>> {
  const { groups } = shaped(groupList, await http.json('/apis'), 'Kubernetes');
  return new Map(groups.map(({ name, preferredVersion }) => [name, preferredVersion?.groupVersion ?? '']));
}

/**
 * Finds the namespace that the alert or the question is about. An alert on a node has none, since its pods may be in
 * any.
 */
function focusOf(subject: Subject, namespaces: string[]): string | undefined {
  if (objectNamedBy(subject.alert)?.kind === 'Node') return undefined;
  return namespaceOf(subject) ?? namespaceNamedIn(subject.query ?? '', namespaces);
}

/**
 * Reads the namespace in question and those that it depends on. If none is in question, it reads all that the
 * connection allows.
 */
export async function survey(context: ToolContext<Settings>): Promise<ToolResult> {
  const { subject } = context;
  const window = windowOf(subject);
  const reader = new Reader(context);
  const specs = new Specs();
  const allowed = namespacesFor(context).flatMap((place) => place ?? []);
  const [groups, namespaces] = await Promise.all([
    readGroups(context),
    reader.all('namespaces', [undefined], ({ metadata }: Namespace) => ({
      name: metadata?.name ?? '',
      labels: metadata?.labels ?? {},
    })),
  ]);
  const focus = focusOf(subject, namespaces?.map(({ name }) => name) ?? allowed);
  const places = namespacesFor(context, focus);
  const scope = focus ? [focus] : allowed;
  const [first, clusterWide, leases] = await Promise.all([
    readNamespaces(reader, places, specs, groups),
    readClusterWide(reader),
    readLeases(reader),
  ]);
  const base = { at: Date.now(), focus, namespaces, leases, specs: specs.all, logs: [], ...clusterWide };

  let objects = first;
  const related = focus
    ? relatedNamespaces({ ...base, ...first }).filter((name) => !allowed.length || allowed.includes(name))
    : [];
  const readRelated = async (name: string): Promise<void> => {
    const more = await readNamespaces(reader.aside(name), [name], specs, groups).catch((error: unknown) =>
      reader.note(`pods in ${name}`, error),
    );
    const both = more && joined(objects, more);
    if (!both) return;
    objects = both;
    scope.push(name);
  };
  await Promise.all([...related.map(readRelated), focus && addRequests(reader, first.pods, clusterWide.nodes ?? [])]);

  const { revisions, ...lists } = objects;
  const cluster: ClusterState = { ...base, ...lists, scope: scope.length ? scope.sort() : undefined };
  const rollouts = addRollouts(cluster, revisions, window);
  [cluster.logs] = await Promise.all([
    readLogs(reader, logsWorthReading(cluster, subject)),
    addOrigins(reader, [...rollouts.keys()], groups),
  ]);
  const changes = changesOf(cluster, rollouts, window);
  const provenance = {
    query: places
      .map((place) => `kubectl get all,events,pvc,quota,ingress,networkpolicy ${place ? `-n ${place}` : '-A'}`)
      .join('\n'),
    from: window.from,
    to: window.to,
    link: linkTo(context, pathOf(resourceNamed('pods'), focus)),
  };
  if (!first.pods.length && !first.workloads.length && (focus || !cluster.nodes?.length))
    return { ...provenance, status: 'empty', note: 'There are no pods or workloads there.' };
  return {
    ...provenance,
    status: 'ok',
    excerpt: excerptOf(cluster, changes, window.from, ROWS_IN_EXCERPT),
    text: excerptOf(cluster, changes, window.from, Infinity),
    truncated: reader.truncated,
    telemetry: { cluster, changes, gaps: reader.gaps() },
  };
}
