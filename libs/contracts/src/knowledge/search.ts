import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { id } from '../core/primitives';
import { alertInput } from '../ingestion/alert';
import { documentType } from './planning';

export const searchResult = z.object({
  /** For a past diagnosis, its case's id. */
  documentId: id,
  /** Null for a past diagnosis, which has `diagnosticId`. */
  knowledgeBaseId: id.nullable(),
  diagnosticId: id.nullable(),
  documentName: z.string(),
  type: documentType,
  /** The heading of the part that matched. */
  section: z.string().nullable(),
  excerpt: z.string(),
  /** From 0 to 1. */
  score: z.number(),
  matchedBy: z.enum(['runbook_url', 'alert_name', 'words', 'meaning']),
});

export const searchOperations = operationsOf('knowledge', {
  searchKnowledge: {
    summary: 'Find the documents and cases for an alert or a question; none when nothing fits',
    route: 'POST /v1/knowledge/search',
    permission: 'knowledge:read',
    audit: false,
    input: z.object({
      query: z.string().trim().max(8000).optional(),
      alert: alertInput.optional(),
      topK: z.int().min(1).max(50).default(3),
      /** Past diagnoses are in no base, so naming bases leaves them out. */
      knowledgeBaseIds: z.array(id).max(500).optional(),
      types: z.array(documentType).optional(),
    }),
    output: z.object({
      items: z.array(searchResult),
      mode: z.enum(['lexical', 'hybrid']),
      /** Why retrieval was weaker than configured. */
      note: z.string().nullable(),
    }),
  },
});

export type SearchResult = z.infer<typeof searchResult>;
