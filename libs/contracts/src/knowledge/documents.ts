import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id, nothing, page, pageQuery, time, uploadedFile } from '../core/primitives';
import { DOCUMENT_FORMATS } from './formats';
import { documentType } from './planning';

/** A file's name, or its path in a repository. */
const documentName = z.string().trim().min(1).max(500);
const documentStatus = z.enum(['pending', 'indexed', 'failed']);
/** Room for one file of the largest size, as base64 or as escaped JSON. */
const bodyLimit = 48 * 2 ** 20;

export const knowledgeDocument = z.object({
  id,
  knowledgeBaseId: id,
  name: z.string(),
  type: documentType,
  format: z.enum(DOCUMENT_FORMATS),
  /** While an edit is pending, or after it failed, search still finds the version before it. */
  status: documentStatus,
  error: z.string().nullable(),
  synced: z.boolean(),
  sha256: z.string(),
  size: z.int(),
  revision: z.int(),
  chunkCount: z.int(),
  /** How many passwords, tokens and keys are stored as `[REDACTED]`. */
  redactedCount: z.int(),
  /** A later revision that was added under the same name. Search finds that one, and not this. */
  supersededBy: id.nullable(),
  updatedAt: time,
});

export const documentOperations = operationsOf('knowledge', {
  addDocuments: {
    summary:
      'Add a document from its name and content, or upload files or ZIP exports; they are indexed in the background',
    route: 'POST /v1/knowledge-bases/{id}/documents',
    permission: 'knowledge:write',
    status: 202,
    body: 'upload',
    bodyLimit,
    timeoutMs: 60_000,
    input: byId.extend({
      name: documentName.optional(),
      content: z.string().optional(),
      files: z.array(uploadedFile).max(500).default([]),
      type: documentType.default('runbook'),
      /**
       * What happens to a document that has the same name and other content. `add` keeps both, and if the new one is
       * a revision, search finds only that. `replace` overwrites it, and deletes its earlier revisions. `sync` overwrites it only if an earlier sync added it.
       */
      mode: z.enum(['add', 'replace', 'sync']).default('add'),
    }),
    /** `id` is the first item's. */
    output: byId.extend({
      items: z.array(z.object({ id, name: z.string(), outcome: z.enum(['added', 'updated', 'unchanged']) })),
      /** How many files of a ZIP were no documents, such as images and attachments. */
      skipped: z.int(),
    }),
  },
  listDocuments: {
    summary: 'List the documents of a knowledge base, newest first',
    route: 'GET /v1/knowledge-bases/{id}/documents',
    permission: 'knowledge:read',
    input: pageQuery.extend({
      id,
      status: documentStatus.optional(),
      type: documentType.optional(),
      search: z.string().max(200).optional(),
    }),
    output: page(knowledgeDocument),
  },
  getDocument: {
    summary: 'Read a document, as Markdown',
    route: 'GET /v1/documents/{id}',
    permission: 'knowledge:read',
    input: byId,
    /** `content` is null until a file has been read. */
    output: knowledgeDocument.extend({
      content: z.string().nullable(),
      writable: z.boolean(),
      /** The first 100 lines in which something was hidden, as they are stored. */
      redactedLines: z.array(z.object({ line: z.int(), text: z.string() })),
    }),
  },
  updateDocument: {
    summary: "Change a document's name, type or Markdown",
    route: 'PATCH /v1/documents/{id}',
    permission: 'knowledge:write',
    bodyLimit,
    timeoutMs: 60_000,
    input: byId.extend({
      name: documentName.optional(),
      type: documentType.optional(),
      content: z.string().optional(),
      /** The revision that was edited. If there is a later one, the answer is 409. */
      revision: z.int().optional(),
    }),
    output: knowledgeDocument,
  },
  deleteDocument: {
    summary: 'Delete a document',
    route: 'DELETE /v1/documents/{id}',
    permission: 'knowledge:write',
    input: byId,
    output: nothing,
  },
});

export type KnowledgeDocument = z.infer<typeof knowledgeDocument>;
