import type { Claim, ReportFacts } from '@inquest/contracts';
import type { Wording } from './wording';

export type Draft = Pick<Claim, 'text' | 'evidenceIds'> & Partial<Claim>;
export type SectionWriter = (facts: ReportFacts, words: Wording) => Draft[];
export type Cited = ReportFacts['evidence'][number];

/** More citations than this on one sentence are noise; the Evidence section lists the rest. */
const MAX_CITATIONS = 3;

export const says = (text: string, evidenceIds: string[] = []): Draft => ({
  text,
  evidenceIds: evidenceIds.slice(0, MAX_CITATIONS),
});

/** A step's own evidence, as opposed to the findings that were drawn from it. */
export function resultOf({ evidence }: ReportFacts, stepId: string): Cited | undefined {
  return evidence.find((item) => item.stepId === stepId && item.kind !== 'finding');
}

export const idsOf = (...items: (Cited | undefined)[]): string[] => items.flatMap((item) => item?.id ?? []);
