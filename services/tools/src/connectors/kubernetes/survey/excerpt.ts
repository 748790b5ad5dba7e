import type { ClusterState, Event, Log, Pod } from '@inquest/analysis/cluster';
import type { Change } from '@inquest/contracts';

const iso = (time: number): string => new Date(time).toISOString();

export function describeEvent({ last, reason, about, count, message }: Event): string {
  return `${iso(last)} ${reason} ${about.kind}/${about.name}${count > 1 ? ` (${count} times)` : ''}: ${message}`;
}

function describePod({
  namespace,
  name,
  node,
  phase,
  ready,
  reason,
  unschedulable,
  deletedAt,
  containers,
}: Pod): string {
  const troubles = containers.flatMap(({ name: container, waiting, restarts, ended }) => [
    waiting && `${container} is waiting: ${waiting.reason}`,
    restarts > 0 && `${container} restarts ${restarts}`,
    // A pod that is being deleted, as in any rollout, exits with the code of the signal that it was sent. That is no
    // fault.
    !deletedAt && ended?.exitCode && `last ended ${ended.reason} (exit code ${ended.exitCode}) at ${iso(ended.at)}`,
  ]);
  const state = deletedAt ? 'being deleted' : (reason ?? (phase === 'Running' && !ready ? 'not ready' : phase));
  return [`${namespace}/${name}: ${state}`, !node && unschedulable, ...troubles, node && `on ${node}`]
    .filter(Boolean)
    .join(', ');
}

function describeLog({ pod, container, ended, lines }: Log): string {
  return [
    `${pod}, ${ended ? 'the ended run of ' : ''}${container}:`,
    ...lines.slice(-3).map(({ text }) => `  ${text}`),
  ].join('\n');
}

/** Writes the text of a survey for a person or a model, with at most `max` rows in each section. */
export function excerptOf(
  { pods, events, logs, nodes = [] }: ClusterState,
  changes: Change[],
  since: number,
  max: number,
): string {
  const section = (title: string, rows: string[]): string =>
    [`${title}: ${rows.length}.`, ...rows.slice(0, max)].join('\n');
  const hasRestarted = ({ containers }: Pod): boolean =>
    containers.some(({ restarts, ended }) => restarts && ended && ended.at >= since);
  const unhealthy = pods.filter((pod) => pod.phase !== 'Succeeded' && (!pod.ready || hasRestarted(pod)));
  const unready = nodes.flatMap(({ name, conditions }) =>
    conditions
      .filter(({ type, status }) => type === 'Ready' && status !== 'True')
      .map(({ message }) => `${name}: ${message}`),
  );
  const recent = events.filter(({ last }) => last >= since).sort((a, b) => b.last - a.last);
  return [
    section(`Pods: ${pods.length}. Not ready now, or restarted in the window`, unhealthy.map(describePod)),
    section(`Nodes: ${nodes.length}. Not ready`, unready),
    section(
      'Changes',
      changes.toReversed().map(({ time, description }) => `${time} ${description}`),
    ),
    section('Logs that tell of trouble', logs.map(describeLog)),
    section('Events', recent.map(describeEvent)),
  ].join('\n\n');
}
