import { confidenceInWords, isWorthShowing, titleOf } from '@inquest/analysis/fault-names';
import type { Finding, Language, ReportFacts, Suspect } from '@inquest/contracts';
import { idsOf, resultOf, says, type Draft, type SectionWriter } from './draft';
import { modelCause, modelClaims } from './model';
import { utc, type Wording } from './wording';

const MAX_FINDINGS = 12;
const MAX_RULED_OUT = 8;
const MAX_CHANGES = 10;
const MAX_OTHER_SUSPECTS = 2;
const MAX_FIRST_SIGNS = 3;

export function causeOf({ analysis, failure }: ReportFacts): Suspect | undefined {
  return !failure && analysis?.verdict === 'root_cause' ? analysis.suspects[0] : undefined;
}

/** The other cause that a model names beside the engine's. */
const rivalOf = ({ analysis }: ReportFacts): Suspect | undefined =>
  analysis?.suspects.slice(1).find(({ namedByModel }) => namedByModel);

/** The suspects that the verdict names, less the cause. */
function runnersUp(facts: ReportFacts): Suspect[] {
  const suspects = facts.failure ? [] : (facts.analysis?.suspects.filter(isWorthShowing) ?? []);
  if (!causeOf(facts)) return suspects.slice(0, MAX_OTHER_SUSPECTS + 1);
  return suspects
    .slice(1)
    .filter(({ namedByModel }) => !namedByModel)
    .slice(0, MAX_OTHER_SUSPECTS);
}

/** With its cluster and namespace, since the same name may stand in several. */
function fullName({ name, labels: { cluster, namespace } }: Pick<Suspect, 'name' | 'labels'>): string {
  const place = [cluster, namespace].filter(Boolean).join('/');
  return place ? `${name} (${place})` : name;
}

const describe = (suspect: Suspect, language: Language): [name: string, title: string] => [
  fullName(suspect),
  titleOf(suspect, language),
];

function findingsOf({ analysis }: ReportFacts, suspect: Suspect | undefined): Finding[] {
  return suspect?.findingIds.flatMap((id) => analysis?.findings.find((finding) => finding.id === id) ?? []) ?? [];
}

export function headlineOf(facts: ReportFacts, words: Wording): string {
  const cause = causeOf(facts);
  if (facts.failure) return words.failedHeadline[facts.failure.kind];
  if (facts.analysis?.excused) return words.excusedHeadline(fullName(facts.analysis.excused));
  if (!cause) return words.inconclusiveHeadline;
  const headline = words.causeHeadline(...describe(cause, facts.language));
  if (cause.namedByModel) return words.byModel(headline);
  const rival = rivalOf(facts);
  return rival ? words.disputed(headline, fullName(rival)) : headline;
}

/** What a model makes of the engine's cause: the same, another, or none. */
function modelsView(facts: ReportFacts, words: Wording): Draft[] {
  const { model, language } = facts;
  const rival = rivalOf(facts);
  if (!rival) return model?.foundNoCause ? [says(words.modelUndecided)] : modelCause(model, 'verified');
  // Only the model's sentence is marked as verified. That it names the cause is not.
  return [
    says(words.modelDiffers(words.kinds[rival.kind], fullName(rival)), rival.findingIds),
    ...modelCause(model, 'verified'),
    ...(rival.objection ? [says(words.objection(rival.objection[language]))] : []),
  ];
}

export const summary: SectionWriter = (
  { alert, title, query, relatedAlertCount, window, analysis, failure, evidence, language, model },
  words,
) => {
  const [alertEvidence, relatedEvidence] = evidence.filter(({ kind }) => kind === 'alert');
  const drafts: Draft[] = [];
  if (alert) {
    const name = query ? (alert.name ?? alert.labels.alertname ?? '') : title;
    const since = Date.parse(alert.startsAt ?? '') > 0 ? utc(alert.startsAt!) : null;
    drafts.push(
      says(
        [words.alertFired(name, since), alert.summary ?? alert.annotations.summary].filter(Boolean).join(' '),
        idsOf(alertEvidence),
      ),
    );
  }
  if (relatedAlertCount) drafts.push(says(words.relatedAlerts(relatedAlertCount), idsOf(relatedEvidence)));
  if (query) drafts.push(says(words.asked(query), idsOf(evidence.find(({ kind }) => kind === 'question'))));
  drafts.push(
    ...(analysis?.findings ?? [])
      .filter(({ kind }) => kind === 'alert')
      .map(({ id, text }) => says(text[language], [id])),
  );
  drafts.push(...modelClaims(model, 'verified'));
  if (window && !failure) drafts.push(says(words.window(utc(window.from), utc(window.to))));
  return drafts;
};

/** A chat card shows the first three sentences, so a disagreement comes no later. */
export const verdict: SectionWriter = (facts, words) => {
  const { analysis, language, failure, model } = facts;
  const cause = causeOf(facts);
  const excused = failure ? undefined : analysis?.excused;
  if (excused) {
    return [
      says(words.excused(...describe(excused, language)), excused.findingIds),
      says(excused.reason[language], excused.findingIds),
    ];
  }
  if (!cause) {
    const leads = runnersUp(facts).map((suspect) =>
      says(`${words.lead(...describe(suspect, language))} ${suspect.reason[language]}`, suspect.findingIds),
    );
    const quiet =
      !failure &&
      analysis?.signals?.some((signal) => signal !== 'changes' && signal !== 'cluster') &&
      !analysis.findings.length;
    const isSound =
      !failure &&
      analysis?.signals?.includes('cluster') &&
      !analysis.suspects.some(({ cause }) => cause?.startsWith('kubernetes.'));
    const read = facts.steps
      .filter(({ kind, status }) => status === 'ok' && (kind === 'tool' || kind === 'snapshot'))
      .map(({ id }) => resultOf(facts, id));
    return [
      says(words.inconclusive),
      ...(quiet ? [says(words.nothingUnusual, idsOf(...read))] : []),
      ...(isSound ? [says(words.nothingBroken, idsOf(...read))] : []),
      ...leads,
    ];
  }
  const others = runnersUp(facts).map((suspect) =>
    suspect.separate
      ? says(`${words.separateFault(...describe(suspect, language))} ${suspect.reason[language]}`, suspect.findingIds)
      : says((cause.namedByModel ? words.lead : words.lessLikely)(...describe(suspect, language)), suspect.findingIds),
  );
  if (cause.namedByModel) {
    return [
      says(words.modelCause(words.kinds[cause.kind], ...describe(cause, language)), cause.findingIds),
      ...modelCause(model, 'verified'),
      says(words.engineUndecided),
      ...others,
    ];
  }
  return [
    says(
      words.cause(words.kinds[cause.kind], ...describe(cause, language), confidenceInWords(cause.confidence, language)),
      cause.findingIds,
    ),
    says(cause.reason[language], cause.findingIds),
    ...modelsView(facts, words),
    ...(cause.path.length > 1 ? [says(words.path(cause.path[0]!, cause.path.at(-1)!, cause.path.slice(1, -1)))] : []),
    ...others,
  ];
};

export const timeline: SectionWriter = (facts, words) => {
  const { analysis, alert, evidence, language } = facts;
  if (!analysis || facts.failure) return [];
  const at = (time: string | null | undefined, draft: Draft): Draft[] =>
    Date.parse(time ?? '') > 0 ? [{ ...draft, time: new Date(time!).toISOString() }] : [];
  const changeLog = facts.steps.find(
    ({ kind, status }) => status === 'ok' && (kind === 'changes' || kind === 'snapshot'),
  );
  const cause = causeOf(facts);
  const signs = findingsOf(facts, cause).filter(({ kind }) => kind !== 'change' && kind !== 'alert');
  const atOnset = signs.find(({ since }) => Date.parse(since ?? '') === Date.parse(analysis.onset ?? ''));
  // However many others followed, the cause's own changes are the last to be left out.
  const changes = analysis.changes.toSorted(
    (a, b) => Number(a.service === cause?.name) - Number(b.service === cause?.name),
  );
  return [
    ...changes.slice(-MAX_CHANGES).flatMap(({ time, service, kind, description }) => {
      const finding = analysis.findings.find(
        (item) =>
          item.kind === 'change' && item.entity.name === service && Date.parse(item.since ?? '') === Date.parse(time),
      );
      return at(
        time,
        says(
          words.change(service, kind, description),
          finding ? [finding.id] : idsOf(changeLog && resultOf(facts, changeLog.id)),
        ),
      );
    }),
    ...(cause ? at(analysis.onset, says(words.onset, atOnset ? [atOnset.id] : [])) : []),
    ...signs.slice(0, MAX_FIRST_SIGNS).flatMap(({ id, since, text }) => at(since, says(text[language], [id]))),
    ...at(alert?.startsAt, says(words.alertBegan, idsOf(evidence.find(({ kind }) => kind === 'alert')))),
  ].sort((a, b) => Date.parse(a.time!) - Date.parse(b.time!));
};

/** Beside a named cause, a reader takes every line for a reason to believe it, so stray findings stay out. */
export const evidence: SectionWriter = (facts) => {
  const { analysis, language } = facts;
  const cause = causeOf(facts);
  const named = [analysis?.excused, analysis?.suspects[0], rivalOf(facts), ...runnersUp(facts)];
  const onPath = (analysis?.findings ?? []).filter(
    ({ kind, entity }) =>
      !cause || entity.name === cause.name || (kind !== 'change' && cause.path.includes(entity.name)),
  );
  return [...new Set([...named.flatMap((suspect) => findingsOf(facts, suspect)), ...onPath])]
    .filter(({ kind }) => kind !== 'alert')
    .slice(0, MAX_FINDINGS)
    .map(({ id, text }) => says(text[language], [id]));
};

/** Its reasons point to the cause, which a failed report does not name. */
export const ruledOut: SectionWriter = ({ analysis, language, failure }) =>
  (failure ? [] : (analysis?.ruledOut ?? [])).slice(0, MAX_RULED_OUT).map(({ reason, findingIds, ...entity }) => {
    const text = reason[language];
    return says(text.includes(entity.name) ? text : `${fullName(entity)}: ${text}`, findingIds);
  });
