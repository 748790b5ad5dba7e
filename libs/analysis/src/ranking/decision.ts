import type { Entity, LocalText } from '@inquest/contracts';
import { isPerRequest, weightOf } from '../anomaly';
import type { Investigation } from '../investigate';
import { Harm } from './harm';
import { leadOf } from './candidates';
import type { Belief } from './confidence';
import { timingOf } from '../symptom/trouble';
import { isMachine } from '../topology/entities';
import { CONNECTED } from './dependencies';
import type { Judgement } from './verdict';

/** The final ranking. Mechanisms come first. If none fits, the service to which the symptoms lead is named. */
export interface Decision {
  mechanisms: { judgement: Judgement; confidence: number }[];
  shifts: Belief[];
  /** A mechanism fits well enough that the shifts are only its symptoms. */
  byMechanism: boolean;
  unexamined: LocalText[];
}

/** "None of these" competes as a mechanism with this score: that of a weak sign, over an edge that is only assumed. */
const NO_MECHANISM = 0.42;
/** A cause with twice another's score is eleven times as likely. */
const SHARPNESS = 3.5;
/** The highest confidence for a lead, and for a cause that has only weak evidence or no known mechanism. */
const LEAD = 0.45;
const NOT_HIGH = 0.75;
/** An assumed route to a cause is weaker than this only if some evidence contradicts it. */
const DOUBTFUL_ROUTE = 0.55;
/** A mechanism of this score beneath a service is reason to doubt that the service is at fault. */
const DOUBT = 0.25;

const rounded = (confidence: number): number => Math.round(confidence * 1000) / 1000;

/** The suspect's dependencies that could have been read but were not. */
function unexaminedUnder(entity: Entity, { unexamined, observations }: Investigation): LocalText[] {
  const { dependencies, entities } = observations;
  const mayUseStores = ['probe', 'proxy', 'service'].includes(entities.layerOf(entity));
  return unexamined
    .filter((one) =>
      one.entity
        ? one.entity !== entity && (dependencies.from(entity).get(one.entity)?.strength ?? 0) >= CONNECTED
        : mayUseStores,
    )
    .map(({ text }) => text);
}

/** Whether a cause is ranked above a fault elsewhere that would account for the alert just as well by itself. */
const overrulesAnother = ({ cause, echoes }: Judgement): boolean =>
  echoes.some(
    ({ entity, check, weak, measured }) =>
      entity !== cause.entity && !isMachine(entity) && check !== 'change' && !weak && !measured,
  );

function mechanismsOf(investigation: Investigation): Decision['mechanisms'] {
  const { judgements } = investigation;
  const [top] = judgements;
  const contenders = top?.cause.alone ? [top] : judgements;
  const oddsOf = ({ score }: Judgement): number => (score / NO_MECHANISM) ** SHARPNESS;
  // A cause that the alert itself measures is certain, so causes that do not explain it cannot lower its confidence.
  const rivals = top?.cause.measured ? [top] : contenders.slice(0, 4);
  // Two broken objects are separate faults, so neither lowers the confidence in the other.
  const isSeparate = (judgement: Judgement): boolean =>
    judgement !== top && Boolean(top?.cause.ofObject && judgement.cause.ofObject);
  const total = rivals.reduce((sum, judgement) => sum + (isSeparate(judgement) ? 0 : oddsOf(judgement)), 1);
  return contenders.map((judgement) => {
    const { cause, route } = judgement;
    const isFarFetched = route?.assumed && route.strength < DOUBTFUL_ROUTE && judgement.score < DOUBTFUL_ROUTE;
    const isDoubtful =
      isFarFetched || (!cause.measured && !cause.stopped && unexaminedUnder(cause.entity, investigation).length > 0);
    const isUnsure =
      (cause.weak && !cause.measured) || (route?.assumed && (judgement.score < 0.7 || overrulesAnother(judgement)));
    const ceiling =
      isDoubtful || !(rivals.includes(judgement) || isSeparate(judgement)) ? LEAD : isUnsure ? NOT_HIGH : 1;
    const others =
      top && isSeparate(judgement) ? total - oddsOf(top) : total - (rivals.includes(judgement) ? oddsOf(judgement) : 0);
    const share = oddsOf(judgement) / (others + oddsOf(judgement));
    return { judgement, confidence: rounded(Math.min(ceiling, share)) };
  });
}

/** Whether something that serves no requests, and may be a store that the catalogue does not know, went wrong at the same time. */
function hasUnknownTrouble({ observations: { anomalies, signals, trouble } }: Investigation): boolean {
  if (!trouble.dated) return false;
  const serving = new Set(signals.filter(({ role }) => role.category === 'latency').map(({ entity }) => entity));
  return anomalies.some(
    (anomaly) =>
      anomaly.entity.kind === 'service' &&
      !serving.has(anomaly.entity) &&
      ['saturation', 'down'].includes(anomaly.category) &&
      weightOf(anomaly) >= 2 * DOUBT &&
      timingOf(anomaly.onset, 'limit', trouble) > 0.9,
  );
}

/** The highest confidence that shifts alone can give an entity. */
function ceilingOf({ candidate }: Belief, investigation: Investigation): number {
  const { observations, judgements } = investigation;
  const { trouble, entities, dependencies, own, signals, topic } = observations;
  const { entity } = candidate;
  const lead = leadOf(candidate)?.anomaly;
  const isInFront = ['probe', 'proxy'].includes(entities.layerOf(entity));
  const isLate =
    lead?.course && trouble.dated && lead.onset > trouble.latest && timingOf(lead.onset, 'stall', trouble) < 0.1;
  if (!trouble.confirmed || isInFront || isLate || unexaminedUnder(entity, investigation).length) return LEAD;
  if (topic === 'state' && !own.includes(entity)) return LEAD;
  const harm = new Harm(observations, []);
  const isBystander = (start: Entity): boolean =>
    start !== entity &&
    !observations.graph.below(start).has(entity) &&
    (observations.graph.isRemoved(start, entity) || harm.isWellBeside(entity, start));
  if (own.length && own.every(isBystander)) return LEAD;
  const beneath = [...dependencies.from(entity)]
    .filter(([other, { strength }]) => other !== entity && strength >= CONNECTED)
    .map(([other]) => other);
  const isSymptomOnly =
    lead !== undefined && isPerRequest(lead) && Boolean(lead.course) && !candidate.release?.confined;
  const stores = beneath.filter((other) => entities.componentOf(other) && entities.layerOf(other) !== 'host');
  if (judgements.some(({ cause, score }) => score >= DOUBT && stores.includes(cause.entity))) return LEAD;
  // Of two services that fail together, with no edge known between them, either may be the other's victim.
  const [, rival] = investigation.beliefs;
  const isUnordered =
    rival &&
    rival.confidence >= DOUBT &&
    !observations.graph.knows(entity) &&
    !observations.graph.knows(rival.candidate.entity);
  if (isSymptomOnly && isUnordered && trouble.dated) return LEAD;
  if (isSymptomOnly && hasUnknownTrouble(investigation)) return LEAD;
  if (!isSymptomOnly || !stores.length) return 1;
  // The alerting service may be waiting for a store in a way that the store's metrics do not show.
  const timesItsQueries = signals.some(
    ({ client, entity: callee, role }) => client === entity && role.category === 'latency' && stores.includes(callee),
  );
  return lead.category === 'latency' && own.includes(entity) && !timesItsQueries ? LEAD : NOT_HIGH;
}

export function decide(investigation: Investigation): Decision {
  const { beliefs, judgements, observations } = investigation;
  const mechanisms = mechanismsOf(investigation);
  const [first] = beliefs;
  const ceiling = first ? ceilingOf(first, investigation) : 1;
  // All confidences are scaled by the same factor, so that their order does not change.
  const scale = first && first.confidence > ceiling ? ceiling / first.confidence : 1;
  const shifts = beliefs.map(({ candidate, confidence }) => ({ candidate, confidence: rounded(confidence * scale) }));
  const byMechanism = (judgements[0]?.score ?? 0) >= NO_MECHANISM;
  const examined = [
    ...(byMechanism ? judgements.slice(0, 1).map(({ cause }) => cause.entity) : []),
    ...(byMechanism ? [] : [first?.candidate.entity ?? [], observations.own].flat()),
  ];
  const unexamined = [...new Set(examined.flatMap((entity) => unexaminedUnder(entity, investigation)))];
  return { mechanisms, shifts, byMechanism, unexamined };
}
