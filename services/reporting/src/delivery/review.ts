import { REVIEW_WORDING } from '@inquest/client';
import type { Language, Review } from '@inquest/contracts';
import { clip, type Message } from '../channels/message';

const MAX_LENGTH = 600;

export const UNREVIEWED: Review = { correction: null, fix: null };

/** A card's diagnosis with what people said. A correction replaces it, since its evidence and advice were for another cause. */
export function reviewedSections(
  diagnosis: Message['sections'],
  { correction, fix }: Review,
  language: Language,
): Message['sections'] {
  const words = REVIEW_WORDING[language];
  return [
    ...(correction ? [{ title: words.cause, lines: [clip(correction.cause, MAX_LENGTH), words.byPerson] }] : diagnosis),
    ...(fix ? [{ title: words.fix, lines: [clip(fix, MAX_LENGTH)] }] : []),
  ];
}
