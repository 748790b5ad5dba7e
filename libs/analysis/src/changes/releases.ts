import type { Change } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import { compareText, groupBy } from '../collections';
import { firstSample, lastSample } from '../curves';
import { type Signal, stepOf } from '../metrics/signals';
import { describeRelease } from './text';
import type { SystemView } from '../system-view';
import type { AnyTelemetry } from '../telemetry';
import { MINUTE } from '../window';
import type { Release } from './release';

/** A pod that has not reported this long after its release is not going to. */
const ROLLOUT_START = 5 * MINUTE;
/** Most bad releases show within minutes of taking traffic. Some take an hour, so the tail is long. */
const USUAL_DELAY = 5 * MINUTE;
/** Clocks differ, and CI may record a release only when it has finished. */
const RECORDING_DELAY = MINUTE / 2;
const REPLACES_PODS = /deploy|release|roll|upgrade/i;
const ORDINAL = /-\d{1,3}$/;
const STALL_SEVERITY = 0.45;

function rolloutOf(signals: Signal[], time: number): Pick<Release, 'newPods' | 'liveAt'> {
  const births = [...groupBy(signals, ({ series }) => series.labels.pod)].map(([pod = '', own]) => ({
    pod,
    at: own.reduce((first, { times }) => Math.min(first, firstSample(times)), Infinity),
  }));
  const born = births.filter(({ at }) => at >= time - RECORDING_DELAY);
  const watched = signals.some(({ times }) => lastSample(times) - stepOf(times) > time + ROLLOUT_START);
  // The pods of a StatefulSet keep their names, so a rollout brings none that is new.
  const keepsNames = !born.length && births.some(({ pod }) => ORDINAL.test(pod));
  if (keepsNames || born.length === births.length || (!born.length && !watched)) return { newPods: null, liveAt: time };
  const firstBirth = born.reduce((first, { at }) => Math.min(first, at), Infinity);
  return { newPods: born.map(({ pod }) => pod).sort(), liveAt: firstBirth < time + ROLLOUT_START ? firstBirth : time };
}

export function readReleases(telemetry: AnyTelemetry[], signals: Signal[], { entities }: SystemView): Release[] {
  const distinct = new Map<string, { change: Change; source: number }>();
  telemetry.forEach(({ changes = [] }, source) => {
    for (const change of changes) {
      const { time, service, kind, description } = change;
      distinct.set(`${Date.parse(time)} ${service} ${kind} ${description}`, { change, source });
    }
  });
  if (!distinct.size) return [];
  const ofPods = groupBy(
    signals.filter(
      ({ series, attribution }) => series.labels.pod && attribution !== 'call' && attribution !== 'network',
    ),
    ({ entity }) => entity,
  );
  return [...distinct]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, { change, source }]) => {
      const entity = entities.get(change.service);
      const time = Date.parse(change.time);
      const pods = REPLACES_PODS.test(change.kind) ? (ofPods.get(entity) ?? []) : [];
      return { change, source, entity, time, ...rolloutOf(pods, time) };
    });
}

/** From 0 to 1: how well the timing supports that the release caused this anomaly. */
export function follows(
  { onset, lastNormal }: Pick<Anomaly, 'onset' | 'lastNormal'>,
  { time, liveAt }: Release,
): number {
  if (time > onset) return Math.exp(-(((time - onset) / RECORDING_DELAY) ** 2));
  return 1 / (1 + Math.max(0, lastNormal - liveAt) / USUAL_DELAY);
}

/**
 * Finds releases whose pods never came up. This counts as evidence only to the extent that other releases' pods are
 * visible in the metrics.
 */
export function stalledRollouts(releases: Release[], { window }: SystemView): Anomaly[] {
  const watched = releases.filter(({ newPods }) => newPods);
  const visible = watched.filter(({ newPods }) => newPods?.length).length / Math.max(1, watched.length - 1);
  return watched
    .filter(({ newPods }) => newPods?.length === 0)
    .map((release) => ({
      entity: release.entity,
      signal: release.change.kind,
      category: 'down',
      attribution: 'own',
      certainty: visible * follows({ lastNormal: window.from - USUAL_DELAY, onset: window.to }, release),
      severity: STALL_SEVERITY,
      effect: 1,
      lastNormal: release.time,
      onset: release.time,
      describe: () => describeRelease(release),
    }));
}
