import { InquestError } from '@inquest/contracts';
import { RetryLater } from '@inquest/jobs';

/** Names an error with one of a few fixed words, which is safe as a label. A message could hold anything. */
export function outcomeOf(error: unknown): string {
  if (error instanceof RetryLater) return 'postponed';
  return error instanceof InquestError ? error.code : 'INTERNAL';
}
