import { z } from 'zod';
import { declaration, entityReference } from '../analysis/declarations';
import { operationsOf } from '../core/operation';
import { byId, id, name, nothing, page, pageQuery, time } from '../core/primitives';

const nameOrReference = z.union([name, entityReference], 'must be a name, or {name, cluster, namespace}');

export const storedDeclaration = declaration.extend({
  id,
  note: z.string(),
  /** False while the model has no entity for one of its names. It takes effect once there is one. */
  matched: z.boolean(),
  createdAt: time,
});

export const declarationOperations = operationsOf('diagnosis', {
  listDeclarations: {
    summary: 'List what people have declared about the system, the newest first',
    route: 'GET /v1/system/declarations',
    permission: 'diagnostics:read',
    input: pageQuery,
    output: page(storedDeclaration),
  },
  createDeclaration: {
    summary:
      'Declare or remove an edge, say that two names are one thing, or mark an entity as never the cause. Saying it twice stores it once',
    route: 'POST /v1/system/declarations',
    permission: 'incidents:write',
    status: 201,
    input: z.object({
      kind: declaration.shape.kind,
      entity: nameOrReference,
      other: nameOrReference.optional(),
      note: z.string().trim().max(500).default(''),
    }),
    output: storedDeclaration,
  },
  deleteDeclaration: {
    summary: 'Withdraw a declaration',
    route: 'DELETE /v1/system/declarations/{id}',
    permission: 'incidents:write',
    input: byId,
    output: nothing,
  },
});

export type StoredDeclaration = z.infer<typeof storedDeclaration>;
