import type { Claim, Diagnostic } from '@inquest/contracts';
import { claimsOf } from '../Claims';
import { rivalOf } from './rival';

/** What a model wrote in support of the verdict. The card shows it in place of the engine's proof. */
export function writtenVerdictOf({ report, suspects }: Diagnostic): Claim[] {
  if (rivalOf(suspects)?.namedByModel) return [];
  return claimsOf(report, 'verdict').filter(({ verification }) => verification !== 'computed');
}
