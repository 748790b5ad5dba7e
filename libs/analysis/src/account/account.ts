import type { Account, Analysis, Entity, EntityReference, LocalText } from '@inquest/contracts';
import { analysisOf } from '../analyze';
import { investigate, type Investigation } from '../investigate';
import { CONNECTED } from '../ranking/dependencies';
import { Findings } from '../report/findings';
import { BELIEVED, simultaneous } from '../symptom/trouble';
import type { AnyInput } from '../telemetry';
import { fits } from '../topology/places';
import { moment, textOf, type Worded } from '../words/phrase';
import { declarationsFor } from './declarations';
import { type Indication, indicationsOn } from './indications';
import { say } from './words';

interface Explanation {
  reason: Account['reason'];
  text: LocalText;
  /** What the user can do when no declaration would help. */
  advice?: Worded;
}

const INDICATIONS_CITED = 2;

const notRead = (text: LocalText, name: string): Explanation => ({
  reason: 'not_read',
  text,
  advice: say('suggestion.monitor', { name }),
});

function hasOwnData(
  entity: Entity,
  { signals, entities, graph }: Investigation['observations'],
  input: AnyInput,
): boolean {
  if (signals.some((signal) => signal.entity === entity && !signal.client)) return true;
  const component = entities.componentOf(entity);
  if (component) return !component.unmonitored;
  const isWriter = ({ service }: { service: string }): boolean => service === entity.name;
  const isWorkload = ({ name }: { name: string }): boolean => name === entity.name;
  return (
    entities.addressesOf(entity).length > 0 ||
    graph.seenCallsOf(entity).size > 0 ||
    input.telemetry.some(({ logs, cluster }) => logs?.some(isWriter) || cluster?.workloads.some(isWorkload))
  );
}

function withoutIndications(entity: Entity, { observations, unexamined }: Investigation, input: AnyInput): Explanation {
  const { name } = entity;
  const silent = unexamined.find((one) => one.entity === entity);
  if (silent) return { reason: 'not_read', text: silent.text };
  if (!hasOwnData(entity, observations, input)) return notRead(say('account.only_called', { name }), name);
  return { reason: 'normal', text: say('account.normal', { name }), advice: say('suggestion.check') };
}

function outOfTime(
  { name }: Entity,
  { since, timing }: Indication,
  { trouble }: Investigation['observations'],
): Explanation | undefined {
  const symptom = moment(trouble.latest);
  if (since !== null && since > trouble.latest + simultaneous(trouble))
    return { reason: 'later', text: say('account.later', { name, symptom, since: moment(since) }) };
  return timing < BELIEVED ? { reason: 'earlier', text: say('account.earlier', { name, symptom }) } : undefined;
}

/** The entity whose trouble accounts for this one's. */
function explainerOf(
  entity: Entity,
  indication: Indication,
  { judgements, observations }: Investigation,
  analysis: Analysis,
): string | undefined {
  const [first] = analysis.verdict === 'root_cause' ? analysis.suspects : [];
  const isRuledOut = analysis.ruledOut.some(({ name }) => name === entity.name);
  const standsOnIt = [...observations.dependencies.from(entity)].some(
    ([{ name }, { strength }]) => name === first?.name && strength >= CONNECTED,
  );
  const isHurtByIt = standsOnIt && indication.kind === 'symptom' && indication.timing >= BELIEVED;
  if (first && (isRuledOut || first.path.includes(entity.name) || isHurtByIt)) return first.name;
  return judgements.find(
    ({ cause, echoes }) => cause.entity !== entity && echoes.some((echo) => echo.entity === entity),
  )?.cause.entity.name;
}

function withIndication(
  entity: Entity,
  indication: Indication,
  investigation: Investigation,
  analysis: Analysis,
): Explanation {
  const { observations } = investigation;
  const { name } = entity;
  if (indication.kind === 'change') return { reason: 'normal', text: say('account.only_changed', { name }) };
  if (!observations.trouble.confirmed) return { reason: 'no_symptom', text: say('account.no_symptom', { name }) };
  const explainer = explainerOf(entity, indication, investigation, analysis);
  if (explainer) {
    const isAssumed = [...observations.dependencies.from(entity)].some(
      ([other, { assumed }]) => other.name === explainer && assumed,
    );
    const text = say(isAssumed ? 'account.assumed_victim' : 'account.victim', { name, cause: explainer });
    return { reason: 'victim', text };
  }
  const untimely = outOfTime(entity, indication, observations);
  if (untimely) return untimely;

  const [start] = observations.own;
  const own = start?.name ?? say('account.the_alert');
  const routes = observations.own.flatMap((one) => observations.dependencies.from(one).get(entity) ?? []);
  if (start && !routes.some(({ strength }) => strength >= CONNECTED))
    return { reason: 'unlinked', text: say('account.unlinked', { name, own }) };
  if (start && routes.every(({ assumed }) => assumed))
    return { reason: 'unlinked', text: say('account.assumed', { name, own }) };
  const cause = analysis.verdict === 'root_cause' ? analysis.suspects[0]?.name : undefined;
  return { reason: 'outranked', text: say(cause ? 'account.outranked' : 'account.too_weak', { name, cause }) };
}

function accountOf(
  { reason, text, advice }: Explanation,
  findings: Findings,
  suggestion?: Account['suggestion'],
): Account {
  const advised = advice ? { text: textOf(advice), declarations: [] } : null;
  return { reason, text: textOf(text), findings: findings.all, suggestion: suggestion ?? advised };
}

/** Why the engine did not name an entity, from the same data, and what would make it do so. */
export function accountFor({ name, cluster, namespace }: EntityReference, input: AnyInput): Account {
  const investigation = investigate(input);
  const { entities } = investigation.observations;
  const findings = new Findings();
  const entity = entities.named(name).find(({ labels }) => fits(labels, { cluster, namespace }));
  if (!entity) return accountOf(notRead(say('account.unknown', { name }), name), findings);

  const analysis = analysisOf(input, investigation);
  const indications = indicationsOn(entity, investigation);
  for (const { cite } of indications.slice(0, INDICATIONS_CITED)) cite(findings);
  const [first] = analysis.suspects;
  if (analysis.verdict === 'root_cause' && first?.name === entity.name && fits(entity.labels, first.labels))
    return accountOf({ reason: 'named', text: say('account.named', { name }) }, findings);
  if (entities.declared.isNeverTheCause(entity)) {
    const text = say('account.never_cause', { name });
    return accountOf({ reason: 'never_cause', text, advice: say('suggestion.unmark') }, findings);
  }
  const [indication] = indications;
  if (!indication) return accountOf(withoutIndications(entity, investigation, input), findings);
  const explanation = withIndication(entity, indication, investigation, analysis);
  const mayHelp = ['unlinked', 'outranked', 'victim'].includes(explanation.reason);
  return accountOf(explanation, findings, mayHelp ? declarationsFor(entity, input, investigation) : null);
}
