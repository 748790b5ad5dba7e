import { isWorthShowing } from '@inquest/analysis/fault-names';
import { utc } from '@inquest/client';
import type { ReportFacts } from '@inquest/contracts';
import { answerTo, causeOf } from './cause';
import { idsOf, resultOf, says, type Draft, type SectionWriter } from './draft';
import { modelClaims } from './model';
import { seriesSummary } from './series-summary';
import type { Wording } from './wording';

const RESULT_LENGTH = 200;

function opening(text: string): string {
  const line = [...text.replace(/\s+/g, ' ').trim()];
  return line.length > RESULT_LENGTH ? `${line.slice(0, RESULT_LENGTH).join('')}…` : line.join('');
}

function outcomesOf({ checks }: NonNullable<ReportFacts['runbook']>, facts: ReportFacts, words: Wording): Draft[] {
  return checks.map(({ text: command, stepId, series }): Draft => {
    const result = stepId ? resultOf(facts, stepId) : undefined;
    if (!result) return { ...says(words.checkLeft), command };
    const text = series
      ? words.checkShowed(seriesSummary(series, facts.language))
      : words.check[result.status](opening(result.excerpt));
    return { ...says(text, [result.id]), command };
  });
}

const alertsRunbook: SectionWriter = (facts, words) => {
  if (!facts.runbook) {
    const search = facts.evidence.find(({ kind }) => kind === 'document');
    if (!search) return [];
    return [
      says(
        search.status === 'failed' ? words.runbookUnknown : words.noRunbook,
        search.status === 'ok' ? [] : [search.id],
      ),
    ];
  }
  const { name, evidenceId } = facts.runbook;
  return [says(words.runbook(name), [evidenceId]), ...outcomesOf(facts.runbook, facts, words)];
};

export const runbook: SectionWriter = (facts, words) => {
  const book = facts.causeRunbook;
  const forCause = book
    ? [says(words.causeRunbook(book.name), [book.evidenceId]), ...outcomesOf(book, facts, words)]
    : [];
  return [...alertsRunbook(facts, words), ...forCause];
};

/** A past case is context and never evidence, so these claims cite nothing. */
export const similar: SectionWriter = ({ similarCases }, words) =>
  similarCases.map(({ title, state, occurrences, lastSeenAt, cause, fix }) =>
    says(
      [
        words.similar(title, words.caseStates[state], occurrences, utc(lastSeenAt)),
        cause && words.pastCause(cause),
        fix && words.pastFix(fix),
      ]
        .filter(Boolean)
        .join(' '),
    ),
  );

export const actions: SectionWriter = (facts, words) =>
  facts.actions.flatMap(({ stepId, approvedByName }) => {
    const step = facts.steps.find(({ id }) => id === stepId);
    if (!step) return [];
    const what = `${step.connectionName}: ${step.tool}`;
    const done = step.status === 'ok' || step.status === 'empty';
    const text = done ? words.done(what, approvedByName) : words.attempted(what, approvedByName, step.error ?? '');
    return [
      { ...says(text, idsOf(resultOf(facts, stepId))), command: JSON.stringify(step.arguments), time: step.startedAt },
    ];
  });

function firstSteps(facts: ReportFacts, words: Wording): Draft[] {
  const { failure } = facts;
  if (failure)
    return [says({ no_source: words.connect, no_answer: words.fixSources, broken: words.runAgain }[failure.kind])];
  const answer = answerTo(facts);
  const { condition, excused, suspects = [] } = facts.analysis ?? {};
  const isBlank = !condition && !excused && !suspects.some(isWorthShowing);
  if (isBlank && facts.steps.some(({ kind }) => kind === 'snapshot')) return [says(words.widenSnapshot)];
  return answer ? answer.steps.map(({ text, command }) => ({ ...says(text), command })) : [says(words.runAgain)];
}

/** A model's advice depends on its cause, so it is dropped if that cause failed the check and is not the engine's. */
function blamesWrongly(facts: ReportFacts): boolean {
  const cause = facts.model?.cause;
  return cause?.verification === 'unverified' && cause.blames.toLowerCase() !== causeOf(facts)?.name.toLowerCase();
}

export const nextSteps: SectionWriter = (facts, words) => {
  const { failure, runbook: book, causeRunbook, gapEvidenceIds } = facts;
  return [
    ...firstSteps(facts, words),
    ...(causeRunbook ? [says(words.readCauseRunbook(causeRunbook.name), [causeRunbook.evidenceId])] : []),
    ...(blamesWrongly(facts) ? [] : modelClaims(facts.model, 'suggested')),
    ...(book?.checks.some(({ stepId }) => !stepId) ? [says(words.followRunbook(book.name), [book.evidenceId])] : []),
    ...(!failure && facts.evidence.some(({ id, kind }) => kind !== 'document' && gapEvidenceIds.includes(id))
      ? [says(words.fixSources)]
      : []),
  ];
};
