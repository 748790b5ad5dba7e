import type { Entity, Finding } from '@inquest/contracts';
import { isSymptom, weightOf } from '../anomaly';
import type { Investigation } from '../investigate';
import type { Findings } from '../report/findings';
import { BELIEVED, isInWindow, timingOf } from '../symptom/trouble';

/** Something that went wrong on an entity, whether a check or a shift showed it. */
export interface Indication {
  since: number | null;
  /** From 0 to 1: how well its time fits the symptom's. */
  timing: number;
  /** `symptom` is trouble in its requests, which anything beneath it may cause. */
  kind: 'mechanism' | 'symptom' | 'change';
  cite: (findings: Findings) => Finding[];
}

/** A lighter shift is as likely to be noise. */
const NOTABLE = 0.15;

/** Trouble that fits the time of the symptom comes first, then a change that does, and then the rest. */
export function indicationsOn(entity: Entity, { causes, observations }: Investigation): Indication[] {
  const { anomalies, trouble, window } = observations;
  const isProbe = observations.entities.layerOf(entity) === 'probe';
  const mechanisms = causes
    .filter((cause) => cause.entity === entity && (cause.check !== 'change' || cause.timing >= BELIEVED))
    .map(({ since, timing, facts, check }): Indication => ({
      since,
      timing,
      kind: check === 'change' ? 'change' : isProbe ? 'symptom' : 'mechanism',
      cite: (findings) => facts.slice(0, 1).map((fact) => findings.ofFact(fact, entity)),
    }));
  const shifts = anomalies
    .filter((anomaly) => anomaly.entity === entity && weightOf(anomaly) >= NOTABLE)
    .sort((a, b) => weightOf(b) - weightOf(a))
    .map((anomaly): Indication => ({
      since: anomaly.onset,
      timing: isInWindow(anomaly, window) ? timingOf(anomaly.onset, 'stall', trouble) : 0,
      kind: isSymptom(anomaly) || anomaly.category === 'traffic' ? 'symptom' : 'mechanism',
      cite: (findings) => [findings.ofAnomaly(anomaly)],
    }));
  const rankOf = ({ kind, timing }: Indication): number => (timing < BELIEVED ? 2 : Number(kind === 'change'));
  return [...mechanisms, ...shifts].sort((a, b) => rankOf(a) - rankOf(b));
}
