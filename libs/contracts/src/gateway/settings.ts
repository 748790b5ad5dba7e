import { z } from 'zod';
import { id } from '../core/primitives';

const daysFrom = (least: number): z.ZodNullable<z.ZodInt> => z.int().min(least).max(3650).nullable();
const days = daysFrom(1);

/** How many days each kind of data is kept. Null, or nothing, is for ever. */
const retention = z.strictObject({
  diagnostics: days,
  /** Whole tool results. A new workspace starts with 30. */
  rawData: days,
  /** Uploaded snapshots, and the whole tool results of diagnoses that a person confirmed or corrected. */
  referenceData: days,
  alerts: days,
  changes: days,
  deliveries: days,
  modelUsage: days,
  /** Long enough that whoever shortens it cannot at once erase what they did. */
  auditLog: daysFrom(30),
  failedJobs: days,
});

/** Groups of optional fields. A change names only the fields that it sets. Services read them from `v_workspaces`. */
export const workspaceSettings = z
  .object({
    feedback: z.object({ draftModelId: id.nullable() }).partial(),
    retention: retention.partial(),
  })
  .partial();

export type WorkspaceSettings = z.infer<typeof workspaceSettings>;
export type RetainedKind = keyof z.infer<typeof retention>;
