import { z } from 'zod';
import { localText } from '../core/primitives';
import { finding } from './analysis';
import { declaration } from './declarations';

/** Why the engine did not name an entity as the cause. */
export const account = z.object({
  reason: z.enum([
    'named',
    'never_cause',
    'not_read',
    'normal',
    'no_symptom',
    'victim',
    'later',
    'earlier',
    'unlinked',
    'outranked',
  ]),
  text: localText,
  /** What its own signals showed. */
  findings: z.array(finding),
  /** What would let the engine see it. With `declarations`, the same data was analysed again, and it was named. */
  suggestion: z.object({ text: localText, declarations: z.array(declaration) }).nullable(),
});

export type Account = z.infer<typeof account>;
