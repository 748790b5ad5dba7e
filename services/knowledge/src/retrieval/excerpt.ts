import { hashOf, termsOf } from '../language/terms';
import type { Question } from './question';

const EXCERPT_CHARACTERS = 2400;

/**
 * Returns a short topic whole. From a longer one it returns whole chunks, starting at the one that best matches the
 * question, or at the first.
 */
export function excerptOf(chunks: string[], question: Question | null): string {
  const overlap = (chunk: string): number =>
    [...new Set(termsOf(chunk))].reduce((sum, term) => sum + (question?.terms.get(hashOf(term))?.weight ?? 0), 0);
  let start = 0;
  if (question && chunks.join('\n\n').length > EXCERPT_CHARACTERS) {
    const overlaps = chunks.map(overlap);
    start = overlaps.indexOf(Math.max(...overlaps));
  }
  let excerpt = chunks[start] ?? '';
  for (const chunk of chunks.slice(start + 1)) {
    if (excerpt.length + chunk.length > EXCERPT_CHARACTERS) break;
    excerpt += `\n\n${chunk}`;
  }
  // Only a code block or a table makes a chunk this long.
  return excerpt.length > 2 * EXCERPT_CHARACTERS
    ? `${excerpt.slice(0, 2 * EXCERPT_CHARACTERS).replace(/[\ud800-\udbff]$/, '')}…`
    : excerpt;
}
