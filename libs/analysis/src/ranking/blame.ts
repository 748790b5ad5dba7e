import type { Entity } from '@inquest/contracts';
import { type Anomaly, weightOf } from '../anomaly';
import { follows } from '../changes/releases';
import { type Release } from '../changes/release';
import { highest } from '../collections';
import type { SystemView } from '../system-view';
import type { Judged } from './explanations';

/** The evidence that a release is at fault. */
export interface Blame {
  release: Release;
  weight: number;
  /** The trouble is on its own pods, and not on the older ones. */
  confined: boolean;
}

/** What a release adds to trouble that follows it in its own service, as a share of that trouble's weight. */
const FOLLOWED_BY_TROUBLE = 0.5;
/**
 * The weight of a release when only its timing points to it. It is enough to be listed, but never to be named as the
 * cause.
 */
const TIME_ALONE = 0.08;
/**
 * A release that gives wrong answers has no failed requests of its own. Its callers start to fail when it takes
 * traffic.
 */
const CALLERS_FAIL = 0.4;
const CONFINED = 0.2;

export function blameOf(release: Release, evidenceOf: Map<Entity, Judged[]>, { window, graph }: SystemView): Blame {
  const evidence = evidenceOf.get(release.entity) ?? [];
  const newPods = new Set(release.newPods);
  const onPods = newPods.size ? evidence.filter(({ anomaly }) => anomaly.pod && anomaly.attribution !== 'call') : [];
  const isOnNewPod = ({ pod }: Anomaly): boolean => pod !== undefined && newPods.has(pod);
  const onOldPods = ({ anomaly: { category } }: Judged): number =>
    highest(onPods, ({ anomaly, weight }) => (anomaly.category === category && !isOnNewPod(anomaly) ? weight : 0));
  // What the old pods suffer just as much was not brought by the new ones.
  const beyondOld = (judged: Judged): number => (judged.weight - onOldPods(judged)) * follows(judged.anomaly, release);
  const confined = highest(
    onPods.filter(({ anomaly }) => isOnNewPod(anomaly)),
    beyondOld,
  );

  const callers = [...graph.callersOf(release.entity)].flatMap((caller) => evidenceOf.get(caller) ?? []);
  const inCallers = highest(callers, ({ anomaly, weight }) =>
    anomaly.category === 'errors' ? ((weight + weightOf(anomaly)) / 2) * follows(anomaly, release) ** 2 : 0,
  );
  const circumstantial =
    TIME_ALONE * follows({ lastNormal: window.from, onset: window.to }, release) + CALLERS_FAIL * inCallers;
  const weight = Math.max(FOLLOWED_BY_TROUBLE * highest(evidence, beyondOld) + confined, circumstantial);
  return { release, weight, confined: confined > CONFINED };
}
