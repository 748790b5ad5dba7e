import { escapeMarkdown, REVIEW_WORDING } from '@inquest/client';
import type { Report, Review, SectionKind } from '@inquest/contracts';

/** These support the verdict or advise on it, so a correction drops them. The impact was measured, so it stays. */
const OF_THE_VERDICT: SectionKind[] = ['summary', 'ruled_out', 'similar', 'next_steps'];

/** The sections of a post-mortem that a correction changes. An empty one is left out. */
export function reviewedBodies(
  { language, headline }: Report,
  { correction }: Review,
): Partial<Record<SectionKind | 'impact', string>> {
  if (!correction) return {};
  const words = REVIEW_WORDING[language];
  return {
    ...Object.fromEntries(OF_THE_VERDICT.map((kind) => [kind, ''])),
    verdict: `${escapeMarkdown(correction.cause)}\n\n_${words.rejected}_ — ${escapeMarkdown(headline)}`,
  };
}
