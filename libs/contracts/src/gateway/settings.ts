import { z } from 'zod';
import { id } from '../core/primitives';

/** Groups of optional fields. A change names only the fields that it sets. Services read them from `v_workspaces`. */
export const workspaceSettings = z
  .object({
    feedback: z.object({ draftModelId: id.nullable() }).partial(),
  })
  .partial();

export type WorkspaceSettings = z.infer<typeof workspaceSettings>;
