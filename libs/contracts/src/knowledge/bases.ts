import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id, name, nothing, page, pageQuery, time } from '../core/primitives';

const description = z.string().trim().max(2000);

export const knowledgeBase = z.object({
  id,
  name: z.string(),
  description: z.string(),
  /** Only its owner sees a personal base, and no shared diagnosis uses it. */
  personal: z.boolean(),
  /** Whether the caller may change it and its documents. */
  writable: z.boolean(),
  documentCount: z.int(),
  pendingCount: z.int(),
  failedCount: z.int(),
  createdAt: time,
});

export const baseOperations = operationsOf('knowledge', {
  createKnowledgeBase: {
    summary: "Add a knowledge base: by default the workspace's if the caller may manage those, or else a personal one",
    route: 'POST /v1/knowledge-bases',
    permission: 'knowledge:write',
    status: 201,
    input: z.object({ name, description: description.default(''), personal: z.boolean().optional() }),
    output: knowledgeBase,
  },
  listKnowledgeBases: {
    summary: "List the workspace's knowledge bases and the caller's own",
    route: 'GET /v1/knowledge-bases',
    permission: 'knowledge:read',
    input: pageQuery,
    output: page(knowledgeBase),
  },
  getKnowledgeBase: {
    summary: 'Read a knowledge base',
    route: 'GET /v1/knowledge-bases/{id}',
    permission: 'knowledge:read',
    input: byId,
    output: knowledgeBase,
  },
  updateKnowledgeBase: {
    summary: 'Rename or describe a knowledge base',
    route: 'PATCH /v1/knowledge-bases/{id}',
    permission: 'knowledge:write',
    input: byId.extend({ name: name.optional(), description: description.optional() }),
    output: knowledgeBase,
  },
  deleteKnowledgeBase: {
    summary: 'Delete a knowledge base and its documents',
    route: 'DELETE /v1/knowledge-bases/{id}',
    permission: 'signed-in',
    timeoutMs: 60_000,
    input: byId,
    output: nothing,
  },
});

export type KnowledgeBase = z.infer<typeof knowledgeBase>;
