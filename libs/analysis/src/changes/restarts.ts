import type { Entity } from '@inquest/contracts';
import { jumpsOf } from '../causes/breaches';
import { groupBy } from '../collections';
import { type Measure, replicaOf } from '../metrics/measures';
import { MINUTE } from '../window';
import { moment } from '../words/phrase';
import type { ObservedChange } from './observed';
import type { Release } from './release';
import { say } from './words';

/** Replicas that start within this time of each other, or of a release, belong to one rollout. */
const ONE_ROLLOUT = 5 * MINUTE;
const MAX_REPLICAS_NAMED = 3;

const firstOf = ({ series }: Measure): number => series.times[0] ?? Infinity;
const lastOf = ({ series }: Measure): number => series.times.at(-1) ?? -Infinity;
const versionOf = ({ series: { labels } }: Measure): string | undefined => labels.version ?? labels.service_version;

function versionsOf(entity: Entity, measures: Measure[]): ObservedChange[] {
  const all = measures.filter(versionOf).sort((a, b) => firstOf(a) - firstOf(b));
  return [...groupBy(all, versionOf)].flatMap(([version = '', [first]]): ObservedChange[] => {
    const earlier = first ? all.filter((other) => firstOf(other) < firstOf(first)) : [];
    // A process may report the versions of its libraries too, and those go on.
    const replaced = earlier.findLast((other) => first && lastOf(other) < lastOf(first)) ?? earlier.at(-1);
    if (!first || !replaced) return [];
    const time = firstOf(first);
    const previous = versionOf(replaced);
    const text = say('change.version', { name: entity.name, previous, version, time: moment(time) });
    const fact = { kind: 'change', text, series: first.series, source: first.source, entity, since: time } as const;
    return [{ entity, time, kind: 'version', description: `${previous} → ${version}`, fact }];
  });
}

/** The times at which a process replaced another. Adding a replica is not a restart. */
function startsOf(measure: Measure, siblings: Measure[]): number[] {
  const { series } = measure;
  const hasReplaced = siblings.some(
    (other) =>
      other.series.signal === series.signal &&
      firstOf(other) < firstOf(measure) &&
      lastOf(other) < Math.min(lastOf(measure), firstOf(measure) + ONE_ROLLOUT),
  );
  return jumpsOf(series, hasReplaced ? -Infinity : Infinity).flatMap(({ first, since }) => {
    if (series.signal !== 'started') return [since];
    const started = 1000 * (series.values[first] ?? 0);
    // The latest start among some replicas falls when the youngest of them goes.
    return started < (series.times[first - 1] ?? since) - ONE_ROLLOUT ? [] : [Math.min(since, started)];
  });
}

function restartsOf(entity: Entity, measures: Measure[], released: number[]): ObservedChange[] {
  const processes = measures.filter(({ series }) => series.signal === 'started' || series.signal === 'identity');
  let starts = processes
    .flatMap((measure) => startsOf(measure, processes).map((time) => ({ measure, time })))
    .filter(({ time }) => !released.some((other) => Math.abs(time - other) <= ONE_ROLLOUT))
    .sort((a, b) => a.time - b.time);
  const restarts: ObservedChange[] = [];
  for (let first = starts[0]; first; first = starts[0]) {
    const { measure, time } = first;
    const together = starts.filter((start) => start.time <= time + ONE_ROLLOUT);
    starts = starts.slice(together.length);
    const replicas = [...new Set(together.flatMap((start) => replicaOf(start.measure.series) ?? []))].sort();
    const named = replicas.length > MAX_REPLICAS_NAMED ? [...replicas.slice(0, MAX_REPLICAS_NAMED), '…'] : replicas;
    const text = say('change.restart', { name: entity.name, time: moment(time) });
    const fact = { kind: 'change', text, series: measure.series, source: measure.source, entity, since: time } as const;
    restarts.push({ entity, time, kind: 'restart', description: named.join(', '), fact });
  }
  return restarts;
}

/** The new versions that processes report, and the restarts that neither they nor a recorded release account for. */
export function restartsIn(measures: Measure[], releases: Release[]): ObservedChange[] {
  const ofProcesses = measures.filter(({ technology }) => technology.id === 'process');
  return [...groupBy(ofProcesses, ({ owner }) => owner)].flatMap(([entity, own]) => {
    if (!entity) return [];
    const versions = versionsOf(entity, own);
    const released = [...versions, ...releases.filter((release) => release.entity === entity)].map(({ time }) => time);
    return [...versions, ...restartsOf(entity, own, released)];
  });
}
