import { InquestError } from '@inquest/contracts';
import { RetryLater } from '@inquest/jobs';

/** One of a fixed few words, so that it can be a label, and never a message, which could hold anything. */
export function outcomeOf(error: unknown): string {
  if (error instanceof RetryLater) return 'postponed';
  return error instanceof InquestError ? error.code : 'INTERNAL';
}
