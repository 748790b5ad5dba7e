import { confidenceInWords } from '@inquest/analysis/fault-names';
import { utc } from '@inquest/client';
import type { Change, Finding, ReportFacts } from '@inquest/contracts';
import { answerTo, causeOf, rivalOf } from './cause';
import { idsOf, resultOf, says, type Draft, type SectionWriter } from './draft';
import { modelClaims } from './model';

const MAX_CHANGES = 4;
const MAX_FURTHER_FINDINGS = 6;

/** Alertmanager writes the year 1 for a time that it does not have. */
const isKnown = (time: string | null | undefined): time is string => Date.parse(time ?? '') > 0;

/** The second time has no date if it is on the same day. */
function rangeOf({ from, to }: { from: string; to: string }): [from: string, to: string] {
  const start = utc(from);
  const end = utc(to);
  const day = start.slice(0, 'YYYY-MM-DD '.length);
  return [start, end.replace(day, '')];
}

export const summary: SectionWriter = (facts, words) => {
  const { alert, title, query, relatedAlertCount, window, analysis, failure, evidence, language, model } = facts;
  const [alertEvidence, relatedEvidence] = evidence.filter(({ kind }) => kind === 'alert');
  const cause = causeOf(facts);
  const drafts: Draft[] = [];
  if (alert) {
    const name = query ? (alert.name ?? alert.labels.alertname ?? '') : title;
    const { startsAt } = alert;
    const isInTimeline = isKnown(startsAt) && analysis && !failure;
    const fired = isInTimeline ? words.alert(name) : words.alertFired(name, isKnown(startsAt) ? utc(startsAt) : null);
    drafts.push(
      says([fired, alert.summary ?? alert.annotations.summary].filter(Boolean).join(words.space), idsOf(alertEvidence)),
    );
  }
  if (relatedAlertCount) drafts.push(says(words.relatedAlerts(relatedAlertCount), idsOf(relatedEvidence)));
  if (query) drafts.push(says(words.asked(query), idsOf(evidence.find(({ kind }) => kind === 'question'))));
  drafts.push(...modelClaims(model, 'verified'));
  const basis = [
    cause && !cause.namedByModel && words.confidence(confidenceInWords(cause.confidence, language)),
    window && !failure && words.window(...rangeOf(window)),
  ].filter(Boolean);
  if (basis.length) drafts.push({ ...says(basis.join(words.space)), role: 'basis' });
  return drafts;
};

const findingFor = ({ service, time }: Change, findings: Finding[]): Finding | undefined =>
  findings.find(
    ({ kind, entity, since }) =>
      kind === 'change' && entity.name === service && Date.parse(since ?? '') === Date.parse(time),
  );

/** Chooses the latest changes. Those of the cause itself are the last to be left out. */
function changesShown(facts: ReportFacts): Change[] {
  const name = causeOf(facts)?.name;
  return (facts.analysis?.changes ?? [])
    .toSorted((a, b) => Number(a.service === name) - Number(b.service === name))
    .slice(-MAX_CHANGES);
}

/** Lists the changes in order with the onset and the alert. Findings appear in other sections. */
export const timeline: SectionWriter = (facts, words) => {
  const { analysis, alert, evidence } = facts;
  if (!analysis || facts.failure) return [];
  const at = (time: string | null | undefined, draft: Draft): (Draft & { time: string })[] =>
    isKnown(time) ? [{ ...draft, time: new Date(time).toISOString() }] : [];
  const changeLog = facts.steps.find(
    ({ kind, status }) => status === 'ok' && (kind === 'changes' || kind === 'snapshot'),
  );
  const cause = causeOf(facts);
  const atOnset = analysis.findings.find(
    ({ id, kind, since }) =>
      cause?.findingIds.includes(id) &&
      kind !== 'change' &&
      Date.parse(since ?? '') === Date.parse(analysis.onset ?? ''),
  );
  return [
    ...changesShown(facts).flatMap((change) => {
      const finding = findingFor(change, analysis.findings);
      const cited = finding ? [finding.id] : idsOf(changeLog && resultOf(facts, changeLog.id));
      return at(change.time, says(words.change(change.service, change.kind, change.description), cited));
    }),
    ...(cause ? at(analysis.onset, says(words.onset, atOnset ? [atOnset.id] : [])) : []),
    ...at(alert?.startsAt, says(words.alertBegan, idsOf(evidence.find(({ kind }) => kind === 'alert')))),
  ].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
};

/**
 * The evidence that no other section gives. Unrelated findings are left out, because a reader takes every line as
 * support for the cause.
 */
export const evidence: SectionWriter = (facts) => {
  const answer = answerTo(facts);
  if (!answer) return [];
  const { findings = [] } = facts.analysis ?? {};
  const cause = causeOf(facts);
  const inTimeline = changesShown(facts).map((change) => findingFor(change, findings));
  const support = answer.support.filter((finding) => !inTimeline.includes(finding));
  const isFurther = ({ id, kind }: Finding): boolean =>
    kind === 'change'
      ? Boolean(cause?.findingIds.includes(id) && !cause.reasonFindingIds?.includes(id))
      : Boolean(rivalOf(facts)?.findingIds.includes(id));
  const further = findings
    .filter((finding) => isFurther(finding) && !inTimeline.includes(finding) && !support.includes(finding))
    .slice(0, MAX_FURTHER_FINDINGS);
  const told = ({ id, text }: Finding): Draft => says(text[facts.language], [id]);
  return [
    ...support.map(told),
    ...[...further, ...findings.filter(({ kind }) => kind === 'alert')].map((finding): Draft => ({
      ...told(finding),
      role: 'aside',
    })),
  ];
};
