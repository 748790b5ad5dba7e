import type { Edge, Entity, RuledOut, Suspect } from '@inquest/contracts';
import { type Anomaly, weightOf, isSymptom } from '../anomaly';
import { best, groupBy } from '../collections';
import type { Investigation } from '../investigate';
import { BELIEVED, isInWindow } from '../symptom/trouble';
import type { Observations } from '../ranking/observations';
import type { Judgement } from '../ranking/verdict';
import { iso, sentences } from '../wording';
import { moment, textOf, verbatim } from '../words/phrase';
import type { Findings } from './findings';
import { impactOfMechanism } from './impact';
import { say } from './words';

/** What the requests of each entity on the way to a cause show. */
function symptomsOn({ route }: Judgement, { anomalies, window }: Observations): Anomaly[] {
  const shown = anomalies.filter(
    (anomaly) => isSymptom(anomaly) && anomaly.certainty >= BELIEVED && isInWindow(anomaly, window),
  );
  const byEntity = groupBy(shown, ({ entity }) => entity);
  return (route?.path ?? []).flatMap((entity) => best(byEntity.get(entity) ?? [], weightOf) ?? []);
}

/** The edges on the route to a cause that no source confirms. */
export function inferredEdges({ route }: Judgement, { dependencies, graph, entities }: Observations): Edge[] {
  const path = route?.path ?? [];
  return path.slice(1).flatMap((to, index): Edge[] => {
    const from = path[index] ?? to;
    if (graph.originOf(from, to) || graph.machinesOf(from).has(to)) return [];
    const origin = dependencies.of(from).find((link) => link.to === to)?.origin;
    const relation =
      entities.layerOf(to) === 'host' ? 'runs_on' : entities.layerOf(from) === 'proxy' ? 'routes_to' : 'calls';
    return [{ from: from.name, to: to.name, relation, origin }];
  });
}

export function suspectFor(
  judgement: Judgement,
  confidence: number,
  { observations, symptomFacts }: Investigation,
  findings: Findings,
): Suspect {
  const { cause, route, change, echoes } = judgement;
  const { entity, code, fault, title, advice } = cause;
  const symptoms = symptomsOn(judgement, observations);
  const facts = [cause, ...(change ? [change] : []), ...echoes.filter((echo) => echo.entity === entity)].flatMap(
    (one) => one.facts,
  );
  const cited = [
    ...facts.map((fact) => findings.ofFact(fact, entity)),
    ...symptoms.filter((symptom) => symptom.entity === entity).map((symptom) => findings.ofAnomaly(symptom)),
  ];
  const assumed = inferredEdges(judgement, observations).findLast(({ origin }) => origin === 'layers');
  const reason = sentences(
    cause.reason,
    change?.since != null && say('reason.after_change', { time: moment(change.since) }),
  );
  const told = [
    ...cause.facts.filter(({ part, text }) => part === 'reason' || reason.en.includes(text.en)),
    ...(change?.since == null ? [] : change.facts),
  ];
  const impact = impactOfMechanism(judgement, symptomFacts, observations, findings);
  const caveat = assumed && say('reason.assumed', { client: assumed.from, server: assumed.to });
  return {
    ...entity,
    labels: { ...entity.labels, ...cause.labels },
    confidence,
    fault,
    cause: code,
    title,
    reason: textOf(reason),
    reasonFindingIds: [...new Set(told.map((fact) => findings.ofFact(fact, entity).id))],
    ...(cause.endedAt !== undefined && { endedAt: iso(cause.endedAt) }),
    ...(impact && { impact }),
    ...(caveat && { caveat: textOf(caveat) }),
    path: (route?.path ?? [entity]).map(({ name }) => name).reverse(),
    findingIds: [...new Set(cited.map(({ id }) => id))],
    ...(advice && { advice }),
  };
}

/** Those whose trouble the cause accounts for. */
export function victimsOf(
  judgement: Judgement,
  suspect: Suspect,
  observations: Observations,
  findings: Findings,
): RuledOut[] {
  const { cause, echoes } = judgement;
  const isOther = ({ entity }: { entity: Entity }): boolean => entity !== cause.entity;
  const all = [
    ...(cause.victims ?? []).map((victim) => ({ ...victim, findingIds: suspect.findingIds })),
    ...echoes.filter(isOther).map(({ entity, title, facts }) => ({
      ...entity,
      reason: textOf(say('victim.echo', { name: entity.name, title: verbatim(title), cause: suspect.name })),
      findingIds: facts.slice(0, 1).map((fact) => findings.ofFact(fact, entity).id),
    })),
    ...symptomsOn(judgement, observations)
      .filter(isOther)
      .map((anomaly) => ({
        ...anomaly.entity,
        reason: textOf(
          say(anomaly.category === 'latency' ? 'victim.slow' : 'victim.failing', {
            name: anomaly.entity.name,
            cause: suspect.name,
          }),
        ),
        findingIds: [findings.ofAnomaly(anomaly).id],
      })),
  ];
  return [...groupBy(all, ({ name }) => name).values()].flatMap((same) => same.slice(0, 1));
}
