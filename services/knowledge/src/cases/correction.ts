import type { Input } from '@inquest/contracts';
import type { Case } from '@inquest/db';
import { redact, redactDeep } from '@inquest/redaction';

type Correction = Pick<Case, 'correctedCause' | 'correctedEntity' | 'correctedAt'>;

export const UNCORRECTED: Correction = { correctedCause: null, correctedEntity: null, correctedAt: null };

/**
 * Returns what to store of a correction, or null if none was given. The cause serves as a headline, so it names the
 * entity.
 */
export function correctionOf({ cause, entity }: Input<'reviewCase'>, now: Date): Correction | null {
  const name = entity && !cause?.includes(entity.name) ? entity.name : null;
  const headline = [name, cause].filter(Boolean).join(': ');
  if (!headline) return null;
  return { correctedCause: redact(headline), correctedEntity: entity ? redactDeep(entity) : null, correctedAt: now };
}
