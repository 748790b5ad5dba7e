import type { Analysis } from '@inquest/contracts';
import type { Fact } from '../causes/fact';
import type { Investigation } from '../investigate';
import { CONFIDENT } from '../ranking/confidence';
import { decide } from '../ranking/decision';
import { iso } from '../wording';
import { changesOf, citeDeployment } from './changes';
import { Findings } from './findings';
import { inferredEdges, suspectFor, victimsOf } from './mechanisms';
import { MAX_RULED_OUT, type Ranking, reportShifts } from './shifts';

/** Beside a named mechanism, a rival under this confidence is noise. */
const WORTH_A_MENTION = 0.05;
const MAX_MECHANISMS = 3;
const MAX_SUSPECTS = 5;

function rankingOf(investigation: Investigation, findings: Findings): Ranking & Pick<Analysis, 'edges' | 'unexamined'> {
  const { observations } = investigation;
  const { mechanisms, shifts, unexamined, byMechanism } = decide(investigation);
  const listed = mechanisms
    .filter(({ confidence }, rank) => rank === 0 || confidence >= WORTH_A_MENTION)
    .slice(0, MAX_MECHANISMS);
  const [top] = listed;
  const edges = listed
    .slice(0, 1)
    .flatMap(({ judgement }) => [...(judgement.cause.edges ?? []), ...inferredEdges(judgement, observations)]);
  const suspectsOf = (): Ranking['suspects'] =>
    listed.map(({ judgement, confidence }, rank) => ({
      ...suspectFor(judgement, confidence, investigation, findings),
      ...(rank > 0 && judgement.cause.ofObject && confidence >= CONFIDENT && { separate: true }),
    }));
  if (top && byMechanism) {
    const suspects = suspectsOf();
    const [first] = suspects;
    const { cause } = top.judgement;
    const ruledOut =
      first && top.confidence >= CONFIDENT ? victimsOf(top.judgement, first, observations, findings) : [];
    return {
      onset: cause.ofObject ? (cause.facts[0]?.since ?? null) : cause.since,
      suspects,
      ruledOut: ruledOut.slice(0, MAX_RULED_OUT),
      edges,
      unexamined,
    };
  }
  const ranking = reportShifts(shifts, observations, investigation.symptomFacts, findings);
  const leads = top && top.confidence >= WORTH_A_MENTION ? suspectsOf() : [];
  const isNamed = ({ name, confidence }: Ranking['suspects'][number]): boolean =>
    confidence < CONFIDENT && leads.some((lead) => lead.name === name);
  const others = ranking.suspects.filter((suspect) => !isNamed(suspect));
  const suspects = [...others, ...leads.filter((lead) => !others.some(({ name }) => name === lead.name))].sort(
    (a, b) => b.confidence - a.confidence,
  );
  return { ...ranking, suspects: suspects.slice(0, MAX_SUSPECTS), edges: leads.length ? edges : [], unexamined };
}

export function report(investigation: Investigation): Omit<Analysis, 'gaps'> {
  const { observations, alertFacts, symptomFacts, judgements } = investigation;
  const findings = new Findings();
  const about = judgements[0]?.cause.measured
    ? judgements[0].cause.entity
    : (observations.own[0] ?? investigation.alertEntity);
  const cite = (facts: Fact[]): string[] => facts.map((fact) => findings.ofFact(fact, about).id);
  cite(alertFacts);
  const { onset, suspects, ruledOut, edges, unexamined } = rankingOf(investigation, findings);
  const [top] = suspects;
  const isSure = top !== undefined && top.confidence >= CONFIDENT;
  const ofSymptom = cite(symptomFacts);
  if (isSure) top.findingIds = [...new Set([...top.findingIds, ...ofSymptom])];

  if (top) top.findingIds = [...new Set([...top.findingIds, ...citeDeployment(top, onset, investigation, findings)])];

  const isAlone = isSure && judgements[0]?.cause.alone;
  const known = isAlone
    ? []
    : observations.graph.edges().filter((edge) => !edges.some(({ from, to }) => from === edge.from && to === edge.to));
  const isInvolved = (name: string): boolean =>
    [...suspects, ...ruledOut, ...observations.own].some((one) => one.name === name);
  const unsuspected = observations.entities.components.all
    .map(({ entity }) => entity)
    .filter(({ kind, name }) => isSure && kind === 'database' && !isInvolved(name));
  // Changes are listed even for a cause that stands alone, if the trouble has a start time to compare them with.
  const changes = isAlone && onset === null ? [] : changesOf(investigation, suspects, findings);
  return {
    verdict: isSure ? 'root_cause' : 'inconclusive',
    onset: onset === null ? null : iso(onset),
    suspects,
    ruledOut,
    findings: findings.all,
    edges: [...known, ...edges],
    changes,
    ...(unexamined?.length && !isAlone && { unexamined }),
    ...(unsuspected.length > 0 && { unsuspected }),
  };
}
