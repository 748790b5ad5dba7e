import type { Entity, LocalText, Suspect } from '@inquest/contracts';
import { type Anomaly, isSymptom, weightOf } from '../anomaly';
import type { Cause } from '../causes/cause';
import type { Fact } from '../causes/fact';
import { CONNECTED } from '../ranking/dependencies';
import type { Observations } from '../ranking/observations';
import type { Judgement } from '../ranking/verdict';
import { BELIEVED, isInWindow, isPlainlyWorse, simultaneous } from '../symptom/trouble';
import { sentences } from '../wording';
import { verbatim } from '../words/phrase';
import type { Findings } from './findings';
import { clauseOf, onWorstReplica } from './requests';
import { say } from './words';

type Impact = Suspect['impact'];

/** How badly one entity is hit. */
interface Figure {
  text: LocalText;
  name: string;
  findingId: string;
}

/** Finding what an entity depends on is costly, so only the worst hit are asked. */
const MAX_CLIENTS_ASKED = 10;

/** Failures come before slowness, unless the alert is about slowness, and a service's own count before a caller's. */
function symptomsIn({ anomalies, window, trouble }: Observations): Anomaly[] {
  const asked = trouble.complaints.includes('failing') ? 'errors' : 'latency';
  const rankOf = (anomaly: Anomaly): number =>
    4 * Number(anomaly.category === asked) + 2 * Number(!anomaly.client) + weightOf(anomaly);
  return anomalies
    .filter((anomaly) => isSymptom(anomaly) && isPlainlyWorse(anomaly))
    .filter((anomaly) => anomaly.certainty >= BELIEVED && isInWindow(anomaly, window))
    .sort((a, b) => rankOf(b) - rankOf(a));
}

function firstFigure(
  code: 'impact.result' | 'impact.meanwhile',
  symptoms: Anomaly[],
  { anomalies }: Observations,
  findings: Findings,
): Figure | undefined {
  for (const found of symptoms) {
    const symptom = onWorstReplica(found, anomalies);
    const clause = clauseOf(symptom, anomalies);
    if (clause)
      return { text: say(code, { clause }), name: symptom.entity.name, findingId: findings.ofAnomaly(symptom).id };
  }
  return undefined;
}

function figureIn(facts: Fact[], about: Entity | undefined, findings: Findings): Figure | undefined {
  const fact = facts.find(({ part }) => part === 'impact');
  const entity = fact?.entity ?? about;
  if (!fact || !entity) return undefined;
  // A node's or a quota's fact is about the workload that it blocks.
  const { name } = fact.text.params;
  return {
    text: say('impact.so', { sentence: fact.text }),
    name: typeof name === 'string' ? name : entity.name,
    findingId: findings.ofFact(fact, entity).id,
  };
}

/** What users meet: the failing route if one is known, or else the requests of the entity that is nearest to them. */
function figureAlong(
  path: Entity[],
  symptomFacts: Fact[],
  observations: Observations,
  findings: Findings,
): Figure | undefined {
  const symptoms = symptomsIn(observations);
  // A probe says only yes or no.
  const ordered = path.toSorted((a, b) => Number(a.kind === 'endpoint') - Number(b.kind === 'endpoint'));
  const along = ordered.flatMap((entity) => symptoms.filter((symptom) => symptom.entity === entity));
  const ofRoutes = symptomFacts.filter(({ entity }) => path.some(({ name }) => name === entity?.name));
  return figureIn(ofRoutes, undefined, findings) ?? firstFigure('impact.result', along, observations, findings);
}

/** When the alert is on the cause itself, its clients' trouble is mentioned but not attributed to it. */
function figureOfClients({ entity, since }: Cause, observations: Observations, findings: Findings): Figure | undefined {
  if (since === null) return undefined;
  const clients = symptomsIn(observations)
    .filter((symptom) => symptom.onset >= since - simultaneous(observations.trouble))
    .slice(0, MAX_CLIENTS_ASKED)
    .filter((symptom) =>
      observations.dependencies.of(symptom.entity).some(({ to, strength }) => to === entity && strength >= CONNECTED),
    );
  return firstFigure('impact.meanwhile', clients, observations, findings);
}

function impactOf(figures: (Figure | undefined)[], affected: string[]): Impact {
  const told = figures.filter((figure) => figure !== undefined);
  const others = [...new Set(affected)].filter((name) => !told.some((figure) => figure.name === name));
  if (told.length + others.length === 0) return undefined;
  return {
    text: sentences(
      ...told.map(({ text }) => text),
      others.length > 0 && say(told.length ? 'impact.affects_too' : 'impact.affects', { names: others }),
    ),
    names: [...told.map(({ name }) => name), ...others],
    findingIds: told.map(({ findingId }) => findingId),
  };
}

const servicesOn = (path: Entity[]): string[] => path.filter(({ kind }) => kind === 'service').map(({ name }) => name);

/** Who suffers on a path that starts at the alert. */
export function impactAlong(
  path: Entity[],
  symptomFacts: Fact[],
  observations: Observations,
  findings: Findings,
): Impact {
  return impactOf([figureAlong(path, symptomFacts, observations, findings)], servicesOn(path));
}

export function impactOfMechanism(
  { cause, route, echoes }: Judgement,
  symptomFacts: Fact[],
  observations: Observations,
  findings: Findings,
): Impact {
  const path = route?.path ?? [cause.entity];
  // The upstream that a proxy cannot reach is listed with its victims, and is itself well.
  const broken = cause.ofObject || cause.measured ? (cause.victims ?? []) : [];
  const victims = [...servicesOn(path.filter((entity) => entity !== cause.entity)), ...broken.map(({ name }) => name)];
  const alerted = echoes.find(
    ({ measured, entity }) => measured && entity !== cause.entity && !victims.includes(entity.name),
  );
  const [fact] = alerted?.facts ?? [];
  const ofAlert = alerted &&
    fact && {
      text: sentences(
        say('impact.result', {
          clause: say('impact.state', { name: alerted.entity.name, title: verbatim(alerted.title) }),
        }),
        fact.now !== undefined && alerted.check !== 'down' && fact.text,
      ),
      name: alerted.entity.name,
      findingId: findings.ofFact(fact, alerted.entity).id,
    };
  const ofRequests =
    ofAlert ??
    figureAlong(path, symptomFacts, observations, findings) ??
    figureOfClients(cause, observations, findings);
  return impactOf([figureIn(cause.facts, cause.entity, findings), ofRequests], victims);
}
