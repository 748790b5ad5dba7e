import type { Finding, ReportFacts, Suspect } from '@inquest/contracts';
import { idsOf, resultOf, says, type Draft, type SectionWriter } from './draft';
import { modelCause, modelClaims } from './model';
import { utc, type Wording } from './wording';

const MAX_FINDINGS = 12;
const MAX_RULED_OUT = 8;
const MAX_CHANGES = 10;
const MAX_OTHER_SUSPECTS = 2;
const MAX_FIRST_SIGNS = 3;
/** Below this, a runner-up beside a named cause is noise. */
const WORTH_NAMING = 0.05;

export function causeOf({ analysis, failure }: ReportFacts): Suspect | undefined {
  return !failure && analysis?.verdict === 'root_cause' ? analysis.suspects[0] : undefined;
}

/** With its cluster and namespace, since the same name may stand in several. */
function fullName({ name, labels: { cluster, namespace } }: Pick<Suspect, 'name' | 'labels'>): string {
  const place = [cluster, namespace].filter(Boolean).join('/');
  return place ? `${name} (${place})` : name;
}

const describe = (suspect: Suspect, words: Wording): [name: string, fault: string, percent: number] => [
  fullName(suspect),
  words.faults[suspect.fault],
  Math.round(suspect.confidence * 100),
];

function findingsOf({ analysis }: ReportFacts, suspect: Suspect | undefined): Finding[] {
  return suspect?.findingIds.flatMap((id) => analysis?.findings.find((finding) => finding.id === id) ?? []) ?? [];
}

export function headlineOf(facts: ReportFacts, words: Wording): string {
  const cause = causeOf(facts);
  if (facts.failure) return words.failedHeadline[facts.failure.kind];
  if (!cause) return words.inconclusiveHeadline;
  const headline = words.causeHeadline(fullName(cause), words.faults[cause.fault]);
  return facts.analysis?.engineCause ? words.disputed(headline, facts.analysis.engineCause) : headline;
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

export const verdict: SectionWriter = (facts, words) => {
  const { analysis, language, failure, model } = facts;
  const cause = causeOf(facts);
  const suspects = failure ? [] : (analysis?.suspects ?? []);
  if (!cause) {
    const leads = suspects
      .slice(0, MAX_OTHER_SUSPECTS + 1)
      .map((suspect) =>
        says(`${words.lead(...describe(suspect, words))} ${suspect.reason[language]}`, suspect.findingIds),
      );
    const quiet = !failure && analysis?.signals?.some((signal) => signal !== 'changes') && !analysis.findings.length;
    const read = facts.steps
      .filter(({ kind, status }) => status === 'ok' && (kind === 'tool' || kind === 'snapshot'))
      .map(({ id }) => resultOf(facts, id));
    return [says(words.inconclusive), ...(quiet ? [says(words.nothingUnusual, idsOf(...read))] : []), ...leads];
  }
  if (cause.namedByModel) {
    const [name, fault] = describe(cause, words);
    const engines = analysis?.engineCause ? suspects[1] : undefined;
    return [
      { ...says(words.modelCause(words.kinds[cause.kind], name, fault), cause.findingIds), verification: 'verified' },
      ...modelCause(model, 'verified'),
      engines
        ? says(`${words.engineDiffers(...describe(engines, words))} ${engines.reason[language]}`, engines.findingIds)
        : says(words.engineUndecided),
    ];
  }
  return [
    says(words.cause(words.kinds[cause.kind], ...describe(cause, words)), cause.findingIds),
    says(cause.reason[language], cause.findingIds),
    ...modelCause(model, 'verified'),
    ...(model?.foundNoCause ? [says(words.modelUndecided)] : []),
    ...(cause.path.length > 1 ? [says(words.path(cause.path.join(' → ')))] : []),
    ...suspects
      .slice(1, 1 + MAX_OTHER_SUSPECTS)
      .filter(({ confidence }) => confidence >= WORTH_NAMING)
      .map((suspect) => says(words.lessLikely(...describe(suspect, words)), suspect.findingIds)),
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
  const signs = findingsOf(facts, causeOf(facts)).filter(({ kind }) => kind !== 'change' && kind !== 'alert');
  return [
    ...analysis.changes.slice(-MAX_CHANGES).flatMap(({ time, service, kind, description }) => {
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
    ...(causeOf(facts)
      ? at(
          analysis.onset,
          says(
            words.onset,
            signs.slice(0, 1).map(({ id }) => id),
          ),
        )
      : []),
    ...signs.slice(0, MAX_FIRST_SIGNS).flatMap(({ id, since, text }) => at(since, says(text[language], [id]))),
    ...at(alert?.startsAt, says(words.alertBegan, idsOf(evidence.find(({ kind }) => kind === 'alert')))),
  ].sort((a, b) => Date.parse(a.time!) - Date.parse(b.time!));
};

export const evidence: SectionWriter = (facts) => {
  const { analysis, language } = facts;
  const ranked = new Set([...findingsOf(facts, analysis?.suspects[0]), ...(analysis?.findings ?? [])]);
  return [...ranked]
    .filter(({ kind }) => kind !== 'alert')
    .slice(0, MAX_FINDINGS)
    .map(({ id, text }) => says(text[language], [id]));
};

export const ruledOut: SectionWriter = ({ analysis, language }) =>
  (analysis?.ruledOut ?? []).slice(0, MAX_RULED_OUT).map(({ reason, findingIds, ...entity }) => {
    const text = reason[language];
    return says(text.includes(entity.name) ? text : `${fullName(entity)}: ${text}`, findingIds);
  });
