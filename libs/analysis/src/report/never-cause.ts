import type { Analysis, Entity } from '@inquest/contracts';
import { isWorthShowing } from '../fault-names';
import type { Entities } from '../topology/entities';

/**
 * Leaves out the suspects that people have marked as never the cause. The marks have no part in the ranking, so where
 * such a suspect comes first, the runner-up is no likelier than it was, and nothing is blamed.
 */
export function withoutNeverCauses(analysis: Analysis, entities: Entities): Analysis {
  const isMarked = (entity: Entity): boolean => entities.declared.isNeverTheCause(entity);
  const neverCauses = entities.all.filter(isMarked);
  const [first] = analysis.suspects;
  if (first && isMarked(first) && isWorthShowing(first)) {
    const { unsuspected: _unsuspected, ...rest } = analysis;
    return { ...rest, verdict: 'inconclusive', suspects: [], excused: first, neverCauses };
  }
  if (!neverCauses.length) return analysis;
  return { ...analysis, suspects: analysis.suspects.filter((suspect) => !isMarked(suspect)), neverCauses };
}
