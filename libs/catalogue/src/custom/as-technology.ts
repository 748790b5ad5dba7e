import { metricsIn } from '../queries';
import type { Technology } from '../technology';
import type { CustomCheck } from './schema';

/** No built-in id or code starts with this, in this release or a later one. */
const PREFIX = 'custom.';

export const isCustom = ({ id }: Technology): boolean => id.startsWith(PREFIX);

export function asTechnology(check: CustomCheck): Technology {
  const read = [...new Set(Object.values(check.signals).flatMap(({ query }) => metricsIn(query)))];
  return {
    ...check,
    id: PREFIX + check.id,
    recognisedBy: check.recognisedBy ?? read,
    metrics: check.metrics ?? `(?:${read.join('|')})$`,
    causes: check.causes.map((cause) => ({ ...cause, code: PREFIX + cause.code })),
  };
}
