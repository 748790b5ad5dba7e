import type { Entity } from '@inquest/contracts';
import { type Anomaly, weightOf } from '../anomaly';
import { highest, itemAt } from '../collections';
import { saturate } from '../statistics';
import type { Context } from './context';
import type { Dependence } from './dependence';
import { accountsFor, type Judged } from './explanations';

/** Accounting for everyone else's symptoms multiplies a score by at most one more than this. */
const REACH_BONUS = 1.5;
/** Only an entity's best evidence is tried. */
const MAX_CAUSES = 12;
/** A service is called a suspect's victim if the suspect explains this much of its anomalies' weight. */
const VICTIM_WEIGHT = 0.15;

/**
 * How much of the other entities' trouble this one explains. Amounts are compared more strictly here than when a caller
 * is cleared, so that a dependency which few requests reach is not blamed for slowing them all.
 */
export function reachOf(
  evidence: Judged[],
  symptoms: Map<Entity, Anomaly[]>,
  dependsOn: Dependence,
  { traffic, subject }: Context,
): { factor: number; victims: Entity[] } {
  const causes = evidence
    .map(({ anomaly }) => anomaly)
    .filter(({ attribution }) => attribution !== 'outbound')
    .slice(0, MAX_CAUSES);
  const victims: Entity[] = [];
  let total = 0;
  for (const [victim, effects] of causes.length ? symptoms : []) {
    const fanOut = traffic.fanOut(victim, itemAt(causes, 0).entity) ?? 1;
    // The alerting service's symptom is the question, however mild it is.
    const worth = (effect: Anomaly): number => (victim === subject ? effect.certainty : weightOf(effect));
    const weight = highest(effects, (effect) =>
      highest(causes, (cause) => (dependsOn(effect, cause) ? worth(effect) * accountsFor(cause, effect, fanOut) : 0)),
    );
    total += weight;
    if (weight > VICTIM_WEIGHT) victims.push(victim);
  }
  return { factor: 1 + REACH_BONUS * saturate(total, 1), victims };
}
