import { z } from 'zod';
import { entity, finding } from '../analysis/analysis';
import { operationsOf } from '../core/operation';
import { id, localText, scope, time } from '../core/primitives';
import { alertInput } from '../ingestion/alert';
import { DOCUMENT_TYPES } from './formats';

export const documentType = z.enum(DOCUMENT_TYPES);

/** A query or command from a runbook's code blocks, with the alert's labels filled in. */
export const runbookCheck = z.object({
  language: z.enum(['promql', 'logql', 'shell']),
  text: z.string(),
  /** The read-only tool that runs it. Null leaves it for a person. */
  call: z
    .object({ connectionKind: z.string(), tool: z.string(), arguments: z.record(z.string(), z.unknown()) })
    .nullable(),
});

export const retrievedDocument = z.object({
  documentId: id,
  knowledgeBaseId: id,
  documentName: z.string(),
  type: documentType,
  /** The heading of the part that matched. Steps stored by 0.1.0 have none. */
  section: z.string().nullish(),
  excerpt: z.string(),
  score: z.number(),
  /** Only the best runbook has any. */
  checks: z.array(runbookCheck),
});

export const similarCase = z.object({
  id,
  diagnosticId: id,
  title: z.string(),
  state: z.enum(['confirmed', 'corrected', 'unconfirmed', 'inconclusive']),
  cause: z.string().nullable(),
  fix: z.string().nullable(),
  occurrences: z.int(),
  lastSeenAt: time,
});

const symptoms = z.object({ alert: alertInput.nullable(), query: z.string().nullable(), scope });

export const planningOperations = operationsOf('knowledge', {
  retrieveForPlan: {
    summary: 'The top three documents for a diagnosis',
    permission: 'knowledge:read',
    input: symptoms,
    /** `note` says why retrieval was weaker than configured. */
    output: z.object({
      items: z.array(retrievedDocument),
      note: z.string().nullable(),
      /** Whether the scope has any runbook, so that a search by the cause is worth making. */
      hasRunbooks: z.boolean().optional(),
    }),
  },
  retrieveForCause: {
    summary: "The runbook for a diagnosis's cause, if there is one",
    permission: 'knowledge:read',
    input: z.object({ suspect: entity.extend({ cause: z.string(), title: localText.optional() }), scope }),
    output: z.object({ items: z.array(retrievedDocument).max(1) }),
  },
  findSimilarCases: {
    summary: 'Past incidents like this one, by findings and by words',
    permission: 'knowledge:read',
    input: symptoms.extend({
      suspects: z.array(entity.extend({ fault: z.string(), cause: z.string().optional() })),
      findings: z.array(finding.pick({ kind: true, entity: true, signal: true, direction: true })),
      /** A diagnosis of this incident, or of trouble that was noticed in this time, is of the same outage. */
      outage: z.object({ from: time, to: time, incidentId: id.nullable() }).optional(),
    }),
    output: z.object({ items: z.array(similarCase) }),
  },
});

export type DocumentType = z.infer<typeof documentType>;
export type RunbookCheck = z.infer<typeof runbookCheck>;
export type RetrievedDocument = z.infer<typeof retrievedDocument>;
export type SimilarCase = z.infer<typeof similarCase>;
