import { type Answer, answerOf } from '@inquest/analysis/answer';
import { fullName } from '@inquest/analysis/fault-names';
import type { ReportFacts, Suspect } from '@inquest/contracts';
import { idsOf, resultOf, says, type Draft, type SectionWriter } from './draft';
import { modelCause } from './model';
import { WORDING, type Wording } from './wording';

const MAX_RULED_OUT = 4;

export function causeOf({ analysis, failure }: ReportFacts): Suspect | undefined {
  return !failure && analysis?.verdict === 'root_cause' ? analysis.suspects[0] : undefined;
}

/** Undefined where the run failed, or analysed nothing. */
export function answerTo({ analysis, failure, language, gapEvidenceIds }: ReportFacts): Answer | undefined {
  return analysis && !failure ? answerOf(analysis, language, gapEvidenceIds.length > 0) : undefined;
}

/** The other cause that a model names beside the engine's. */
export const rivalOf = ({ analysis }: ReportFacts): Suspect | undefined =>
  analysis?.suspects.slice(1).find(({ namedByModel }) => namedByModel);

export function headlineOf(facts: ReportFacts): string {
  const words = WORDING[facts.language];
  if (facts.failure) return words.failedHeadline[facts.failure.kind];
  const headline = answerTo(facts)?.headline ?? words.inconclusiveHeadline;
  if (causeOf(facts)?.namedByModel) return words.byModel(headline);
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

/** What follows the headline: why, and who suffers. */
export const verdict: SectionWriter = (facts, words) => {
  const cause = causeOf(facts);
  // The statement that nothing was found cites everything that was read.
  const read = facts.steps
    .filter(({ kind, status }) => status === 'ok' && (kind === 'tool' || kind === 'snapshot'))
    .flatMap(({ id }) => idsOf(resultOf(facts, id)));
  const lines = (answerTo(facts)?.lines ?? []).map(({ text, findingIds, role }): Draft => ({
    ...says(text, findingIds.length || cause ? findingIds : read),
    role,
  }));
  if (!cause) return lines;
  const asides = lines.filter(({ role }) => role === 'aside');
  if (!cause.namedByModel)
    return [...lines.filter((line) => !asides.includes(line)), ...modelsView(facts, words), ...asides];
  return [
    says(words.modelCause(words.kinds[cause.kind], fullName(cause)), cause.findingIds),
    ...modelCause(facts.model, 'verified'),
    says(words.engineUndecided),
    ...asides,
  ];
};

/**
 * Entities that the impact already names are left out. So is the whole section in a failed report, because its reasons
 * mention the cause.
 */
export const ruledOut: SectionWriter = (facts) => {
  const told = causeOf(facts)?.impact?.names ?? [];
  return (facts.failure ? [] : (facts.analysis?.ruledOut ?? []))
    .filter(({ name }) => !told.includes(name))
    .slice(0, MAX_RULED_OUT)
    .map(({ reason, findingIds, ...entity }) => {
      const text = reason[facts.language];
      return says(text.includes(entity.name) ? text : `${fullName(entity)}: ${text}`, findingIds);
    });
};
