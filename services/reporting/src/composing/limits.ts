import type { ReportFacts } from '@inquest/contracts';
import { says, type Cited, type Draft, type SectionWriter } from './draft';
import { shortfallOf } from './model';
import type { Wording } from './wording';

const SIGNALS = ['metrics', 'logs', 'spans'] as const;

function failure({ id, kind, title, excerpt }: Cited, words: Wording): Draft {
  if (kind === 'document') return says(words.retrievalFailed(excerpt), [id]);
  return says(kind === 'discovery' ? words.discoveryFailed(excerpt) : words.callFailed(title, excerpt), [id]);
}

/** A source that is down fails each call in the same words. They are said once, citing every call. */
function withoutRepeats(drafts: Draft[]): Draft[] {
  const byText = new Map<string, string[]>();
  for (const { text, evidenceIds } of drafts) byText.set(text, [...(byText.get(text) ?? []), ...evidenceIds]);
  return [...byText].map(([text, ids]) => says(text, ids));
}

/** What heads a partial or failed report. */
export const gaps: SectionWriter = (facts, words) => [
  ...(facts.failure ? [says(words.failure[facts.failure.kind](facts.failure.message))] : []),
  ...(facts.failure ? [] : (facts.analysis?.unexamined ?? [])).map((text) => says(text[facts.language])),
  ...withoutRepeats(
    facts.evidence.filter(({ id }) => facts.gapEvidenceIds.includes(id)).map((item) => failure(item, words)),
  ),
];

/** Results of calls that no other section accounts for. */
function otherResults({ evidence, steps, gapEvidenceIds, actions }: ReportFacts): Cited[] {
  const calls = new Set(
    steps
      .filter(
        ({ id, kind, origin }) =>
          kind === 'tool' && origin !== 'runbook' && !actions.some(({ stepId }) => stepId === id),
      )
      .map(({ id }) => id),
  );
  return evidence.filter(
    ({ id, kind, stepId }) => kind === 'result' && calls.has(stepId ?? '') && !gapEvidenceIds.includes(id),
  );
}

function emptiness({ id, stepId, title, excerpt }: Cited, { steps, alert }: ReportFacts, words: Wording): Draft[] {
  if (steps.find((step) => step.id === stepId)?.tool !== 'explain_alert')
    return [says(words.callEmpty(title, excerpt), [id])];
  return alert ? [says(words.noRule(excerpt), [id])] : [];
}

/** The most important gaps come first, because the page shows only the first few. */
export const unchecked: SectionWriter = (facts, words) => {
  const { analysis, language, retrievalNote } = facts;
  const results = otherResults(facts);
  // With nothing at all to go on, the analysis says so itself.
  const hadNothing = analysis?.signals?.every((signal) => signal === 'changes');
  const missing = facts.failure || hadNothing ? [] : SIGNALS.filter((signal) => !analysis?.signals?.includes(signal));
  return withoutRepeats([
    ...results.filter(({ status }) => status === 'failed').map((item) => failure(item, words)),
    ...(facts.failure ? [] : (analysis?.gaps ?? [])).map((gap) => says(gap[language])),
    ...(missing.length ? [says(words.noSignal(missing.map((signal) => words.signals[signal])))] : []),
    ...shortfallOf(facts.model, words),
    ...results.filter(({ status }) => status === 'empty').flatMap((item) => emptiness(item, facts, words)),
    ...(retrievalNote ? [says(retrievalNote)] : []),
  ]);
};
