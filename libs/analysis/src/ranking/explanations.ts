import { type Anomaly, weightOf } from '../anomaly';
import { getOrThrow, groupBy } from '../collections';
import type { Traffic } from '../metrics/traffic';
import { clamp, saturate } from '../statistics';
import type { Dependence } from './dependence';

/** An anomaly, and how much of it is left once its best explanation is taken off. */
export interface Judged {
  anomaly: Anomaly;
  weight: number;
  /** From 0 to 1. */
  explained: number;
  by?: Anomaly;
}

/** How often a request calls a dependency, where request rates do not tell. */
const USUAL_FAN_OUT = 2;
/** Quantiles do not add up, so a cause need not show all of the excess that it accounts for. */
const SLACK = 1.5;
/** No explanation is sure, and a victim should still rank above a service with nothing wrong. */
const MAX_EXPLAINED = 0.85;
/** An anomaly of this weight is a whole explanation. */
const CONVINCING = 0.5;
/** A delay of this many seconds makes half of all callers time out. */
const TIMEOUT = 1;
/** A bound on the pairs that are compared, where no graph narrows them down. */
const MAX_CAUSES = 400;

/** How well trouble of one category in a dependency accounts for trouble of another in its caller. */
const SPREADS: Partial<Record<Anomaly['category'], Partial<Record<Anomaly['category'], number>>>> = {
  latency: { latency: 1, cpu: 0.7, down: 0.8, memory: 0.5, saturation: 0.5, errors: 0.5 },
  errors: { errors: 1, down: 1, behaviour: 1, latency: 0.6, cpu: 0.5, memory: 0.5, saturation: 0.4 },
  behaviour: { behaviour: 1, errors: 1, down: 1, latency: 0.6, cpu: 0.5, memory: 0.5 },
};

/** From 0 to 1: how well `cause`, if it is in a dependency, accounts for `effect`. */
export function accountsFor(cause: Anomaly, effect: Anomaly, fanOut: number): number {
  const spread = SPREADS[effect.category]?.[cause.category] ?? 0;
  if (cause.category === effect.category && cause.excess !== undefined && effect.excess) {
    // Whatever casts doubt on a cause, such as an earlier incident, casts the same doubt on its victims.
    return (
      clamp(cause.certainty / Math.max(CONVINCING, effect.certainty)) * clamp((fanOut * cause.excess) / effect.excess)
    );
  }
  // Slowness breaks a caller only by making it time out.
  const enough =
    cause.category === 'latency' && effect.category !== 'latency' ? saturate(cause.excess ?? TIMEOUT, TIMEOUT) : 1;
  return spread * enough * clamp(weightOf(cause) / CONVINCING) ** 2 * Math.min(1, fanOut);
}

/**
 * Several uncertain signals of one problem, such as a mean and two quantiles, together make it a more certain
 * explanation.
 */
function corroborated(causes: Anomaly[]): Anomaly[] {
  const byEntity = groupBy(causes, ({ entity }) => entity);
  return causes.map((cause) => {
    const views = getOrThrow(byEntity, cause.entity)
      .filter(({ category }) => category === cause.category)
      .slice(0, 3);
    const together = 1 - views.reduce((doubt, { certainty }) => doubt * (1 - certainty), 1);
    return { ...cause, certainty: Math.max(cause.certainty, Math.min(2 * cause.certainty, together)) };
  });
}

export function explain(anomalies: Anomaly[], dependsOn: Dependence, traffic: Traffic): Judged[] {
  const causes = corroborated(anomalies.filter(({ attribution }) => attribution !== 'outbound').slice(0, MAX_CAUSES));
  return anomalies.map((anomaly) => {
    let explained = 0;
    let by: Anomaly | undefined;
    for (const cause of anomaly.attribution === 'own' || anomaly.attribution === 'network' ? [] : causes) {
      if (!SPREADS[anomaly.category]?.[cause.category] && cause.category !== anomaly.category) continue;
      const fanOut = Math.max(1, traffic.fanOut(anomaly.entity, cause.entity) ?? USUAL_FAN_OUT);
      const share = accountsFor(cause, anomaly, SLACK * fanOut);
      if (share > explained && dependsOn(anomaly, cause)) {
        explained = share;
        by = cause;
      }
    }
    // Bad outgoing calls are the fault of whatever is called, even if that is not measured.
    const left = 1 - MAX_EXPLAINED * (anomaly.attribution === 'outbound' ? 1 : explained);
    return { anomaly, weight: weightOf(anomaly) * left, explained, by };
  });
}
