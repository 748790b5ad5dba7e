import { levelOf } from '@inquest/analysis/fault-names';
import type { Suspect } from '@inquest/contracts';

/** If a model and the engine named different causes, returns the one that is not in the headline. */
export function rivalOf([first, second]: Suspect[]): Suspect | undefined {
  const isEngines = first?.namedByModel && second && levelOf(second.confidence) !== 'low';
  return second?.namedByModel || isEngines ? second : undefined;
}
