import { abridge, withoutFrames } from '@inquest/catalogue';
import type { Entity, Finding, LocalText, RuledOut, Suspect } from '@inquest/contracts';
import { type Anomaly, type Category, weightOf, isSymptom } from '../anomaly';
import { groupBy, itemAt } from '../collections';
import type { Fact } from '../causes/fact';
import { slowRoute } from '../causes/slow-route';
import type { Blame } from '../ranking/blame';
import { type Candidate, leadOf } from '../ranking/candidates';
import { type Context } from '../ranking/context';
import type { Judged } from '../ranking/explanations';
import { CONFIDENT } from '../ranking/confidence';
import type { Observations } from '../ranking/observations';
import { impactAlong } from './impact';
import { sentenceOf } from './requests';
import { say } from './words';
import type { Findings } from './findings';
import { nameOf, sentences } from '../wording';
import { moment, textOf } from '../words/phrase';

type Fault = Suspect['fault'];

const FAULTS: Record<Category, Fault> = {
  latency: 'latency',
  errors: 'errors',
  cpu: 'cpu',
  memory: 'memory',
  saturation: 'capacity',
  traffic: 'behaviour',
  down: 'down',
  behaviour: 'behaviour',
  other: 'behaviour',
};

/** Observations with under this share of the best one's weight adds nothing for a reader. */
const WORTH_CITING = 0.25;
/** A service whose symptoms are this far accounted for is a victim. */
const VICTIM = 0.6;

/** Chooses the anomalies to cite: the strongest of each category first, and never two views of one signal. */
function worthCiting(evidence: Judged[], limit: number): Anomaly[] {
  const strong = evidence
    .filter(({ weight }) => weight >= WORTH_CITING * itemAt(evidence, 0).weight)
    .map(({ anomaly }) => anomaly);
  const firsts = (keyOf: (anomaly: Anomaly) => string): Anomaly[] =>
    [...groupBy(strong, keyOf).values()].map(([first]) => first);
  const signalOf = ({ signal, category }: Anomaly): string => category + signal.replace(/\d+/g, '');
  // Shifts of metrics tend to outweigh the spans and log lines that say more, so each gets its turn.
  const sortOf = ({ category, course }: Anomaly): string => `${category} ${Boolean(course)}`;
  return [...new Set([...firsts(sortOf), ...firsts(signalOf)])].slice(0, limit);
}

/** The strongest sign is often not the first: the trouble began with the earliest cited sign of the same sort. */
export function onsetOf(candidate: Candidate, citations: number): number | undefined {
  const lead = leadOf(candidate)?.anomaly;
  if (!lead) return undefined;
  const alike = worthCiting(candidate.evidence, citations).filter(({ category }) => category === lead.category);
  return Math.min(lead.onset, ...alike.map(({ onset }) => onset));
}

/** Whether its release is a good part of the case against it. */
const blamesRelease = ({ release, evidence }: Candidate): boolean =>
  release !== undefined && release.weight >= WORTH_CITING * (evidence[0]?.weight ?? 0);

/** A candidate that has no anomaly, or that was cleared without being a victim, is there because of a release. */
function releaseOf({ entity, release }: Candidate): Blame['release'] {
  if (!release) throw new Error(`${entity.name} is a suspect for a release, and has none.`);
  return release.release;
}

function factOf(candidate: Candidate, lead: Judged | undefined, { anomalies }: Observations): LocalText {
  if (lead) return sentenceOf(lead.anomaly, anomalies);
  return say('reason.only_changed', { name: nameOf(candidate.entity), time: moment(releaseOf(candidate).time) });
}

function changeText({ name }: Entity, blame: Blame | undefined, lead: Judged | undefined): LocalText | null {
  // A stalled rollout is itself the lead, and has been told.
  if (!blame || !lead || lead.anomaly.signal === blame.release.change.kind) return null;
  return say(blame.confined ? 'reason.worse_pods' : 'reason.changed', { name, time: moment(blame.release.time) });
}

/** A new error in its logs often says outright what is wrong. */
function logText(log: Finding | undefined): LocalText | null {
  const example = log?.examples?.at(-1);
  if (!log || example === undefined) return null;
  return say('reason.logs', { name: log.entity.name, line: abridge(withoutFrames(example), 160) });
}

export function suspectOf(
  candidate: Candidate,
  confidence: number,
  citations: number,
  context: Observations & { symptomFacts: Fact[] },
  findings: Findings,
): Suspect {
  const { entity, evidence, victims, tied } = candidate;
  const lead = leadOf(candidate);
  const release = blamesRelease(candidate) ? candidate.release : undefined;
  const anomalies = new Set([...(lead ? [lead.anomaly] : []), ...worthCiting(evidence, citations)]);
  const cited = [...anomalies].map((anomaly) => findings.ofAnomaly(anomaly));
  if (release) cited.push(findings.ofRelease(release.release));
  const route =
    lead?.anomaly.category === 'latency'
      ? slowRoute(entity, context.routes.get(entity) ?? [], lead.anomaly.onset)
      : undefined;
  if (route) cited.push(findings.ofFact(route, entity));
  const log = cited.slice(1).find(({ kind, direction }) => kind === 'log' && direction === 'new');
  const facts = [
    factOf(candidate, lead, context),
    route && textOf(route.text),
    logText(log),
    changeText(entity, release, lead),
  ];
  const told = [cited[0], route && cited.at(-1), log, release && findings.ofRelease(release.release)];
  const path = context.graph.path(entity, (tied && context.subject) || entity, new Set(victims));
  // What a mere lead has done to others is not known.
  const impact =
    confidence >= CONFIDENT && tied
      ? impactAlong(
          [...new Set([...path.toReversed(), ...victims])].filter((one) => one !== entity),
          context.symptomFacts,
          context,
          findings,
        )
      : undefined;
  const fault = release || !lead ? 'release' : FAULTS[lead.anomaly.category];
  const caller = !release && lead?.anomaly.attribution === 'network' ? lead.anomaly.client : undefined;
  const isSymptomOnly = (fault === 'latency' || fault === 'errors') && !cited.some(({ kind }) => kind === 'log');
  return {
    ...entity,
    confidence,
    fault,
    cause: `shift.${fault}`,
    reason: sentences(...facts, !tied && say('reason.separate')),
    reasonFindingIds: [...new Set(told.flatMap((finding) => finding?.id ?? []))],
    ...(impact && { impact }),
    ...(isSymptomOnly && confidence >= CONFIDENT && { caveat: textOf(say('reason.no_mechanism')) }),
    ...(caller && { advice: [{ text: textOf(say('advice.network', { client: caller.name, name: entity.name })) }] }),
    path: path.map(({ name }) => name),
    findingIds: [...new Set(cited.map(({ id }) => id))],
  };
}

/** The symptom that makes it a victim, if its best evidence is one that something else accounts for. */
export function sufferingOf({ evidence }: Candidate): Judged | undefined {
  const symptom = evidence.find(
    ({ anomaly, explained }) =>
      isSymptom(anomaly) && explained >= VICTIM && weightOf(anomaly) >= itemAt(evidence, 0).weight,
  );
  return symptom && itemAt(evidence, 0).weight < VICTIM * weightOf(symptom.anomaly) ? symptom : undefined;
}

export function victimOf(entity: Entity, { anomaly, by }: Judged, { graph }: Context, findings: Findings): RuledOut {
  if (!by) throw new Error(`${entity.name} is called a victim, and nothing explains its symptom.`);
  const known = graph.below(entity).has(by.entity) || graph.machinesOf(entity).has(by.entity);
  const reason = textOf(
    say(anomaly.category === 'latency' ? 'victim.slow_above' : 'victim.failing_above', {
      name: nameOf(entity),
      cause: nameOf(by.entity),
      link: say(known ? 'victim.known_link' : 'victim.likely_link'),
    }),
  );
  return { ...entity, reason, findingIds: [anomaly, by].map((cited) => findings.ofAnomaly(cited).id) };
}

export function innocentRelease(candidate: Candidate, cause: Entity, findings: Findings): RuledOut {
  const { entity } = candidate;
  const release = releaseOf(candidate);
  const params = { name: nameOf(entity), time: moment(release.time), cause: nameOf(cause) };
  const reason = textOf(say('victim.innocent_release', params));
  return { ...entity, reason, findingIds: [findings.ofRelease(release).id] };
}
