import { z } from 'zod';
import { id, localText, time } from '../core/primitives';

/** Whether the cause that a diagnosis named is over. It is checked when the incident's alerts have ended. */
export const recovery = z.object({
  /** `unconfirmed` means that no signal of the cause could be read again, or that it has only just turned. */
  state: z.enum(['recovered', 'not_recovered', 'unconfirmed']),
  text: localText,
  recoveredAt: time.nullable(),
  /** A change that came just before the recovery. Only its time speaks for it, so a person must accept it. */
  suggestedFix: localText.nullable(),
  evidenceIds: z.array(id),
  alertsEndedAt: time,
  checkedAt: time,
});

export type Recovery = z.infer<typeof recovery>;
