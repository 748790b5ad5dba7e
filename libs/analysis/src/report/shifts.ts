import type { RuledOut, Suspect } from '@inquest/contracts';
import { isSymptom } from '../anomaly';
import type { Fact } from '../causes/fact';
import { itemAt } from '../collections';
import type { Candidate } from '../ranking/candidates';
import { type Belief, CONFIDENT } from '../ranking/confidence';
import type { Observations } from '../ranking/observations';
import type { Findings } from './findings';
import { innocentRelease, onsetOf, sufferingOf, suspectOf, victimOf } from './suspects';

export interface Ranking {
  onset: number | null;
  suspects: Suspect[];
  ruledOut: RuledOut[];
}

/** How many findings the first suspect may cite, and a rival. An unlikely one cites its best. */
const CITATIONS = { first: 8, rival: 4, unlikely: 1 };
/** The first three are listed however unlikely, as the next places to look. */
const MAX_SUSPECTS = 5;
const UNLIKELY = 0.05;
export const MAX_RULED_OUT = 8;
/** Below this score there is nothing to say of a suspect. */
const MIN_SCORE = 0.05;
/**
 * A victim, or a release, is ruled out if its score is under this share of the cause's, and under twice that if it is
 * not among the closest rivals. Otherwise it stays a suspect, in case the explanation is wrong.
 */
const VICTIM_SHARE = 0.4;
const RELEASE_SHARE = 0.15;
const CLOSEST_RIVALS = 3;

/** The report where no mechanism was found, from the shifts alone. */
export function reportShifts(
  believed: Belief[],
  context: Observations,
  symptomFacts: Fact[],
  findings: Findings,
): Ranking {
  const candidates = believed.map(({ candidate }) => candidate);
  const beliefs = believed.map(({ confidence }) => confidence);
  const [top] = candidates;
  if (!top) return { onset: null, suspects: [], ruledOut: [] };
  const isSure = (beliefs[0] ?? 0) >= CONFIDENT;
  const isCleared = (candidate: Candidate, rank: number): boolean => {
    if (!isSure || rank === 0) return false;
    const share = (candidate.score / top.score) * (rank < CLOSEST_RIVALS ? 1 : 0.5);
    return sufferingOf(candidate) ? share < VICTIM_SHARE : candidate.release !== undefined && share < RELEASE_SHARE;
  };
  const cleared = new Set(candidates.filter(isCleared));

  const suspects = [...candidates.entries()]
    .filter(([, candidate]) => candidate.score >= MIN_SCORE && !cleared.has(candidate))
    .filter(([rank], place) => place < CLOSEST_RIVALS || (place < MAX_SUSPECTS && itemAt(beliefs, rank) >= UNLIKELY))
    .map(([rank, candidate]) => {
      const citations = CITATIONS[itemAt(beliefs, rank) < UNLIKELY ? 'unlikely' : rank ? 'rival' : 'first'];
      return suspectOf(candidate, itemAt(beliefs, rank), citations, { ...context, symptomFacts }, findings);
    });
  const subject = candidates.find(({ entity }) => entity === context.subject);
  const symptom = subject?.evidence.find(({ anomaly }) => isSymptom(anomaly));
  if (symptom) findings.ofAnomaly(symptom.anomaly);
  const ruledOut = [...cleared]
    .sort((a, b) => Number(b === subject) - Number(a === subject))
    .slice(0, MAX_RULED_OUT)
    .map((candidate) => {
      const suffering = sufferingOf(candidate);
      return suffering
        ? victimOf(candidate.entity, suffering, context, findings)
        : innocentRelease(candidate, top.entity, findings);
    });

  const onset = isSure ? onsetOf(top, CITATIONS.first) : subject?.tied ? symptom?.anomaly.onset : undefined;
  return { onset: onset ?? null, suspects, ruledOut };
}
