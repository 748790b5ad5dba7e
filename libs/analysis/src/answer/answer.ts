import type { Analysis, Claim, Finding, Language, Suspect } from '@inquest/contracts';
import { fullName, isWorthShowing, levelOf, pastSentenceOf, sentenceOf } from '../fault-names';
import { type Step, stepsFor, stepsWithoutCause } from './steps';
import { clockOf, WORDS } from './words';

export interface Line {
  text: string;
  findingIds: string[];
  role?: Claim['role'];
}

/**
 * What the console, the chat cards and the command say about an analysis, in reading order. No finding appears twice.
 */
export interface Answer {
  headline: string;
  /** The reason and the impact. If no cause was found, these give the best lead and what was found normal. */
  lines: Line[];
  steps: Step[];
  /** Further proof of the cause, or of the best lead. */
  support: Finding[];
}

const MAX_OTHER_SUSPECTS = 2;
const MAX_SUPPORT = 3;

/** A suspect with no `reasonFindingIds` was stored by an earlier release, or named by a model. */
const reasonIds = ({ reasonFindingIds, findingIds }: Suspect): string[] =>
  reasonFindingIds?.length ? reasonFindingIds : findingIds;

/** A suspect with no known mechanism is introduced by its name alone. */
const leadOf = (suspect: Suspect, language: Language): string =>
  suspect.title ? sentenceOf(suspect, language) : fullName(suspect);

function withReason(opening: string, suspect: Suspect, language: Language): Line {
  return { text: opening + WORDS[language].space + suspect.reason[language], findingIds: reasonIds(suspect) };
}

/** A mean and a percentile of one latency are one fact, as is a caller's view of it. */
const isSameFact = (a: Finding, b: Finding): boolean =>
  a === b ||
  (a.kind === 'metric' &&
    b.kind === 'metric' &&
    a.entity.name === b.entity.name &&
    a.unit === b.unit &&
    a.unit === 'seconds');

function supportFor(suspect: Suspect | undefined, { findings }: Analysis): Finding[] {
  const withIds = (ids: string[] = []): Finding[] => ids.flatMap((id) => findings.find((one) => one.id === id) ?? []);
  const told = [...withIds(suspect?.reasonFindingIds), ...withIds(suspect?.impact?.findingIds)];
  return withIds(suspect?.findingIds)
    .filter(({ kind }) => kind !== 'alert')
    .filter((finding, index, all) => ![...told, ...all.slice(0, index)].some((other) => isSameFact(finding, other)))
    .slice(0, MAX_SUPPORT);
}

function ending({ condition }: Analysis, language: Language): Line[] {
  if (!condition?.endedAt) return [];
  return [{ text: WORDS[language].ended(clockOf(condition.endedAt)), findingIds: [], role: 'impact' }];
}

const isOver = (cause: Suspect, condition: Analysis['condition']): boolean =>
  Boolean(cause.endedAt ?? condition?.endedAt);

function endingOf({ endedAt }: Suspect, analysis: Analysis, language: Language): Line[] {
  if (!endedAt) return ending(analysis, language);
  return [{ text: WORDS[language].outageEnded(clockOf(endedAt)), findingIds: [], role: 'impact' }];
}

/** The cause and its mechanism, in the past tense if the outage or the symptom is over. */
export function causeSentenceOf(cause: Suspect, condition: Analysis['condition'], language: Language): string {
  return isOver(cause, condition) ? pastSentenceOf(cause, language) : sentenceOf(cause, language);
}

function answerWith(cause: Suspect, analysis: Analysis, language: Language): Answer {
  const words = WORDS[language];
  const sentence = causeSentenceOf(cause, analysis.condition, language);
  // The proof of a mechanism is always worded in the present tense.
  const reason =
    cause.title && isOver(cause, analysis.condition) ? words.atTheTime(cause.reason[language]) : cause.reason[language];
  const { impact, caveat } = cause;
  const others = analysis.suspects
    .slice(1)
    .filter((suspect) => isWorthShowing(suspect) && !suspect.namedByModel)
    .slice(0, MAX_OTHER_SUSPECTS);
  const separate = others.filter((suspect) => suspect.separate);
  const rivals = others.filter((suspect) => !suspect.separate);
  const rivalry = cause.namedByModel ? words.otherLead : words.lessLikely;
  return {
    headline: levelOf(cause.confidence) === 'high' && !cause.namedByModel ? sentence : words.likely(sentence),
    lines: [
      { text: reason, findingIds: reasonIds(cause), role: 'reason' },
      ...(impact ? [{ text: impact.text[language], findingIds: impact.findingIds, role: 'impact' as const }] : []),
      ...endingOf(cause, analysis, language),
      ...(caveat ? [{ text: caveat[language], findingIds: [] }] : []),
      ...separate.map((suspect) => withReason(words.separate(sentenceOf(suspect, language)), suspect, language)),
      ...rivals.map((suspect): Line => ({
        text: rivalry(sentenceOf(suspect, language)),
        findingIds: reasonIds(suspect),
        role: 'aside',
      })),
    ],
    steps: [cause, ...separate].flatMap((suspect) => stepsFor(suspect, analysis, language)),
    support: supportFor(cause, analysis),
  };
}

function foundNormal({ normal = [], signals = [], findings, suspects }: Analysis, language: Language): string[] {
  const words = WORDS[language];
  const isQuiet = findings.length === 0 && signals.some((signal) => signal !== 'changes' && signal !== 'cluster');
  const isSound = signals.includes('cluster') && !suspects.some(({ cause }) => cause?.startsWith('kubernetes.'));
  return [
    ...normal.map((text) => text[language]),
    ...(isQuiet && normal.length === 0 ? [words.nothingUnusual] : []),
    ...(isSound ? [words.nothingBroken] : []),
  ];
}

function answerWithoutCause(analysis: Analysis, language: Language): Answer {
  const words = WORDS[language];
  const { condition } = analysis;
  const [lead, ...others] = analysis.suspects.filter(isWorthShowing).slice(0, MAX_OTHER_SUSPECTS + 1);
  const normal = foundNormal(analysis, language).map((text): Line => ({ text, findingIds: [] }));
  const opening = condition?.state === 'healthy' ? words.elsewhere : words.lead;
  const best = lead ? [withReason(opening(leadOf(lead, language)), lead, language)] : [];
  return {
    headline: condition ? words[condition.state](condition.name) : words.inconclusive,
    lines: [
      ...ending(analysis, language),
      ...(condition ? [...normal, ...best] : [...best, ...normal]),
      ...others.map((suspect): Line => ({
        ...withReason(words.otherLead(leadOf(suspect, language)), suspect, language),
        role: 'aside',
      })),
    ],
    steps: stepsWithoutCause(analysis, lead, language),
    support: condition ? [] : supportFor(lead, analysis),
  };
}

/** The answer for when the top suspect has been declared never to be the cause. */
function answerExcusing(excused: Suspect, analysis: Analysis, language: Language): Answer {
  const words = WORDS[language];
  return {
    headline: words.excusedHeadline(fullName(excused)),
    lines: [withReason(words.excused(sentenceOf(excused, language)), excused, language)],
    steps: stepsWithoutCause(analysis, undefined, language),
    support: supportFor(excused, analysis),
  };
}

/**
 * `isPartial` means that a source failed, so normal data from the others does not prove that the service is healthy.
 */
export function answerOf(analysis: Analysis, language: Language, isPartial = false): Answer {
  const [first] = analysis.suspects;
  if (analysis.verdict === 'root_cause' && first) return answerWith(first, analysis, language);
  if (analysis.excused) return answerExcusing(analysis.excused, analysis, language);
  return answerWithoutCause(isPartial ? { ...analysis, condition: undefined } : analysis, language);
}
