import { getOrThrow, itemAt } from '../collections';
import type { Concern } from '../topology/concern';
import type { Candidate } from './candidates';

/**
 * "None of these" competes as a suspect with this score. It is what one clear anomaly that explains nothing else
 * earns: healthy systems produce those, and seldom more.
 */
const NO_CAUSE = 0.55;
/** A suspect with twice another's score is eight times as likely. */
const SHARPNESS = 3;
/** Only the closest rivals count, or a large system's background noise would add up to a doubt. */
const RIVALS = 3;
/** A cause is named when it is likelier than everything else together. */
export const CONFIDENT = 0.5;
/**
 * The most confidence that a suspect can have when nothing links it to the alert. It is below `CONFIDENT`, so such a
 * suspect is only a lead.
 */
const UNTIED = 0.4;

export interface Belief {
  candidate: Candidate;
  confidence: number;
}

function sharesOf(candidates: Candidate[]): Map<Candidate, number> {
  const odds = candidates.map(({ score }) => (score / NO_CAUSE) ** SHARPNESS);
  const total = odds.slice(0, RIVALS + 1).reduce((sum, value) => sum + value, 1);
  return new Map(candidates.map((candidate, rank) => [candidate, itemAt(odds, rank) / total]));
}

/**
 * Whether the evidence for a suspect holds whatever else is broken. It does not if the alert is not understood, or if
 * the evidence is only the alerting service's own symptom: a stronger suspect may then be linked in an unknown way.
 */
const standsAlone = ({ entity, evidence: [lead], release }: Candidate, { subject, topic }: Concern): boolean =>
  topic !== 'unknown' && (entity !== subject || lead?.anomaly.attribution === 'own' || Boolean(release?.confined));

/**
 * Turns the candidates' scores into confidences, the highest first. An unrelated problem does not lower the confidence
 * in a cause.
 */
export function beliefsIn(candidates: Candidate[], concern: Concern): Belief[] {
  const tied = candidates.filter(({ tied }) => tied);
  const amongAll = sharesOf(candidates);
  const amongTied = sharesOf(tied);
  const lead = tied[0] && standsAlone(tied[0], concern) ? getOrThrow(amongTied, tied[0]) : 0;
  const [shares, rest] = lead >= CONFIDENT ? [amongTied, 1 - lead] : [amongAll, 1];
  const shareOf = (candidate: Candidate): number =>
    candidate.tied ? getOrThrow(shares, candidate) : UNTIED * rest * getOrThrow(amongAll, candidate);
  return candidates
    .map((candidate) => ({ candidate, confidence: Math.round(shareOf(candidate) * 1000) / 1000 }))
    .sort((a, b) => b.confidence - a.confidence);
}
