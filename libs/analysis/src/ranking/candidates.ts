import type { Entity } from '@inquest/contracts';
import { type Anomaly, MIN_WEIGHT, weightOf, isSymptom } from '../anomaly';
import { best, compareText, groupBy, itemAt } from '../collections';
import { isMachine } from '../topology/entities';
import { compareEntities } from '../topology/places';
import { type Blame, blameOf } from './blame';
import { dependence } from './dependence';
import { blameAnEnd } from './ends';
import { explain, type Judged } from './explanations';
import { reachOf } from './reach';
import { excuseSiblings } from './siblings';
import { weighBySymptom } from './symptom';
import { tieTest } from './ties';
import type { Context } from './context';

export interface Candidate {
  entity: Entity;
  score: number;
  /** Its anomalies, in order of the weight that no other entity explains. */
  evidence: Judged[];
  /** The entities whose symptoms it accounts for. */
  victims: Entity[];
  release?: Blame;
  /** Something links it to what the alert is about. */
  tied: boolean;
}

/** Each further category of evidence counts this share of the one before, because they are seldom independent. */
const CORROBORATION = 0.5;
/** These multiply the score of an entity that the alerting service does not call, and of one in another cluster. */
const OFF_THE_PATH = 0.5;
const ELSEWHERE = 0.1;
/**
 * Anomalies are compared in pairs, so their number is limited: for one kind on one entity, for symptoms, and for
 * entities.
 */
const MAX_ALIKE = 6;
const MAX_SYMPTOMS = 400;
const MAX_CANDIDATES = 50;

const byWeight = (a: Anomaly, b: Anomaly): number =>
  round(weightOf(b)) - round(weightOf(a)) ||
  compareEntities(a.entity, b.entity) ||
  compareText(`${a.signal} ${a.pod} ${a.client?.name}`, `${b.signal} ${b.pod} ${b.client?.name}`);

/** Scores are rounded so that floating-point error, which depends on the order of a sum, never decides a tie. */
const round = (value: number): number => Math.round(value * 1e9) / 1e9;

function fuse(weights: number[]): number {
  return weights.sort((a, b) => b - a).reduce((sum, weight, index) => sum + weight * CORROBORATION ** index, 0);
}

function placement(entity: Entity, { graph, subject, entities }: Context): number {
  const cluster = subject?.labels.cluster ?? entities.home.cluster;
  if (subject && (entity === subject || graph.below(subject).has(entity))) return 1;
  if (cluster && entity.labels.cluster && entity.labels.cluster !== cluster) return ELSEWHERE;
  return subject &&
    (isMachine(entity) || (graph.knows(subject) && graph.calleesOf(subject).size && graph.knows(entity)))
    ? OFF_THE_PATH
    : 1;
}

/** The best few of each kind on each entity, from anomalies in order of weight. */
function strongest(anomalies: Anomaly[]): Anomaly[] {
  return [...groupBy(anomalies, ({ entity }) => entity).values()].flatMap((own) =>
    [
      ...groupBy(own, ({ category, attribution, course }) => `${category} ${attribution} ${Boolean(course)}`).values(),
    ].flatMap((alike) => alike.slice(0, MAX_ALIKE)),
  );
}

/** A resource that ran short is why a service is slow, so it names the fault unless it is much the weaker sign. */
const RESOURCE_PREFERENCE = 0.6;

/** The anomaly that says best what is wrong with a candidate. */
export function leadOf({ evidence }: Candidate): Judged | undefined {
  const isResource = ({ anomaly, weight }: Judged): boolean =>
    ['cpu', 'memory', 'down'].includes(anomaly.category) && weight >= RESOURCE_PREFERENCE * itemAt(evidence, 0).weight;
  return evidence.find(isResource) ?? evidence[0];
}

/** A cause explains the other anomalies along the graph, and is not explained by them. */
export function rank(found: Anomaly[], context: Context): Candidate[] {
  const { graph, subject } = context;
  const relevant = strongest(weighBySymptom(found.sort(byWeight), context).sort(byWeight));
  const weighed = blameAnEnd(excuseSiblings(relevant, graph), graph);
  const anomalies = weighed.filter((anomaly) => anomaly.certainty >= MIN_WEIGHT).sort(byWeight);
  const dependsOn = dependence(anomalies, context, subject);
  const judged = explain(anomalies, dependsOn, context.traffic).sort((a, b) => round(b.weight) - round(a.weight));
  const evidenceOf = groupBy(judged, ({ anomaly }) => anomaly.entity);
  const releasesOf = groupBy(context.releases, ({ entity }) => entity);
  const symptoms = groupBy(anomalies.filter(isSymptom).slice(0, MAX_SYMPTOMS), ({ entity }) => entity);

  const byScore = (a: Candidate, b: Candidate): number =>
    round(b.score) - round(a.score) || compareEntities(a.entity, b.entity);
  const candidates = [...new Set([...evidenceOf.keys(), ...releasesOf.keys()])].map((entity): Candidate => {
    const evidence = evidenceOf.get(entity) ?? [];
    const blames = (releasesOf.get(entity) ?? []).map((release) => blameOf(release, evidenceOf, context));
    const release = best(blames, ({ weight }) => weight);
    const categories = [...groupBy(evidence, ({ anomaly }) => anomaly.category).values()].map(
      (alike) => alike[0].weight,
    );
    const score = fuse([...categories, release?.weight ?? 0]) * placement(entity, context);
    return { entity, score, evidence, victims: [], release, tied: false };
  });
  for (const candidate of candidates.sort(byScore).slice(0, MAX_CANDIDATES)) {
    const { factor, victims } = reachOf(candidate.evidence, symptoms, dependsOn, context);
    candidate.score *= factor;
    candidate.victims = victims;
  }
  const isTied = tieTest(anomalies, context);
  for (const candidate of candidates) candidate.tied = isTied(candidate);
  return candidates.sort(byScore);
}
