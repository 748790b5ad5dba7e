import { z } from 'zod';
import { entity } from '../analysis/analysis';
import { operationsOf } from '../core/operation';
import { byId, id, name, page, pageQuery } from '../core/primitives';
import { similarCase } from './planning';

export const knowledgeCase = similarCase.extend({
  symptoms: z.string(),
  findings: z.array(z.string()),
  /** How its latest occurrence ended, if that was checked. */
  recovery: z.string().nullable(),
  /** Its latest occurrences, newest first. */
  diagnosticIds: z.array(id),
  shared: z.boolean(),
  /** A vote that the result was wrong stands against it, so it is out of retrieval. */
  disputed: z.boolean(),
  /** The diagnosis on which its cause was corrected. */
  correctedOn: id.nullable(),
});

const pickedEntity = entity.extend({
  name,
  labels: z
    .record(z.string().max(200), z.string().max(1000))
    .refine((labels) => Object.keys(labels).length <= 50, 'may have 50 labels at most')
    .default({}),
});

const caseOfDiagnostic = z.object({
  /** Null unless the diagnosis succeeded. */
  case: knowledgeCase.nullable(),
  /** The diagnosis was partial, so it is no case until a person confirms or corrects it. */
  awaitingConfirmation: z.boolean(),
});

export const caseOperations = operationsOf('knowledge', {
  listCases: {
    summary: 'List past incidents, the most recently seen first',
    route: 'GET /v1/cases',
    permission: 'knowledge:read',
    input: pageQuery,
    output: page(knowledgeCase),
  },
  getCase: {
    summary: "Read a diagnosis's case",
    route: 'GET /v1/diagnostics/{id}/case',
    permission: 'knowledge:read',
    input: byId,
    output: caseOfDiagnostic,
  },
  reviewCase: {
    summary: "Confirm or correct a diagnosis's cause, withdraw a correction, or say what fixed it",
    route: 'PATCH /v1/diagnostics/{id}/case',
    permission: 'knowledge:write',
    input: byId.extend({
      confirmed: z.literal(true).optional(),
      /** The real cause, which replaces the diagnosis's. Null withdraws the correction. */
      cause: z.string().trim().min(1).max(2000).nullable().optional(),
      /** What was at fault. It is a correction by itself, and `cause` may say more. */
      entity: pickedEntity.optional(),
      /** Empty removes it. */
      fix: z.string().trim().max(4000).optional(),
    }),
    output: caseOfDiagnostic,
  },
});

export type KnowledgeCase = z.infer<typeof knowledgeCase>;
