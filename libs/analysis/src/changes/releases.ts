import type { Change, Entity } from '@inquest/contracts';
import { type Anomaly, weightOf } from '../anomaly';
import { groupBy, highest } from '../collections';
import type { Signal } from '../metrics/signals';
import { stepOf } from '../metrics/signals';
import type { Scene } from '../scene';
import type { Telemetry } from '../telemetry';
import { MINUTE } from '../window';

/** A change, with what the metrics show of its rollout. */
export interface Release {
  change: Change;
  source: number;
  entity: Entity;
  time: number;
  /** Pods that first reported after it. Null if the metrics cannot tell. */
  newPods: string[] | null;
}

/** A pod that has not reported this long after its release is not going to. */
const ROLLOUT_START = 5 * MINUTE;
/** Most bad releases show within minutes, as their first pods take traffic. Some take an hour, so the tail is long. */
const USUAL_DELAY = 5 * MINUTE;
/** Clocks differ, and CI may record a release only when it has finished. */
const RECORDING_DELAY = MINUTE / 2;

function newPodsOf(signals: Signal[], time: number): string[] | null {
  const pods = [...groupBy(signals, ({ series }) => series.labels.pod!)];
  const born = pods.filter(([, own]) => own.every(({ times }) => times[0]! >= time - RECORDING_DELAY));
  if (born.length === pods.length) return null;
  const watched = signals.some(({ times }) => times.at(-1)! - stepOf(times) > time + ROLLOUT_START);
  return born.length || watched ? born.map(([pod]) => pod).sort() : null;
}

export function readReleases(telemetry: Telemetry[], signals: Signal[], { entities }: Scene): Release[] {
  const distinct = new Map<string, { change: Change; source: number }>();
  telemetry.forEach(({ changes = [] }, source) => {
    for (const change of changes) {
      distinct.set(`${new Date(change.time).toISOString()} ${change.service} ${change.kind} ${change.description}`, {
        change,
        source,
      });
    }
  });
  if (!distinct.size) return [];
  const ofPods = groupBy(
    signals.filter(({ series, scope }) => series.labels.pod && scope !== 'call'),
    ({ entity }) => entity,
  );
  return [...distinct.keys()].sort().map((key) => {
    const { change, source } = distinct.get(key)!;
    const [entity, time] = [entities.get(change.service), Date.parse(change.time)];
    return { change, source, entity, time, newPods: newPodsOf(ofPods.get(entity) ?? [], time) };
  });
}

/** From 0 to 1: how well the times allow that the release brought this anomaly about. */
export function follows({ onset, lastNormal }: Pick<Anomaly, 'onset' | 'lastNormal'>, { time }: Release): number {
  if (time > onset) return Math.exp(-(((time - onset) / RECORDING_DELAY) ** 2));
  return 1 / (1 + Math.max(0, lastNormal - time) / USUAL_DELAY);
}

/** From 0 to 1: how surely the trouble is confined to the release's own pods. */
export function confinedToNewPods({ newPods }: Release, anomalies: Anomaly[]): number {
  if (!newPods?.length) return 0;
  const isNew = ({ pod }: Anomaly): boolean => newPods.includes(pod!);
  const onPods = anomalies.filter(({ pod, scope }) => pod && scope !== 'call');
  const onOld = (family: string): number =>
    highest(onPods, (anomaly) => (anomaly.family === family && !isNew(anomaly) ? weightOf(anomaly) : 0));
  return highest(onPods.filter(isNew), (anomaly) => weightOf(anomaly) - onOld(anomaly.family));
}
