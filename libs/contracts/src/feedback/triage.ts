import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { id, page, pageQuery, time } from '../core/primitives';
import { trace } from '../diagnosis/conversation';
import { sortOrder } from './experiences';
import { feedbackReason, feedbackSource } from './votes';

export const feedbackStatus = z.enum(['PENDING', 'CONVERTED', 'DISMISSED']);

export const feedback = z.object({
  id,
  messageId: id,
  diagnosticId: id,
  /** The start of what was asked. Null once the diagnosis is deleted. */
  question: z.string().nullable(),
  reason: feedbackReason,
  comment: z.string().nullable(),
  source: feedbackSource,
  userName: z.string().nullable(),
  agentId: id,
  /** Null once the agent is deleted. */
  agentName: z.string().nullable(),
  status: feedbackStatus,
  handledByName: z.string().nullable(),
  handledAt: time.nullable(),
  experienceId: id.nullable(),
  /** The agent that has its experiences. Null when none of them is left. */
  experienceAgentId: id.nullable(),
  /** Pending rows with the same agent and reason. */
  sameGroupCount: z.int(),
  createdAt: time,
});

/** A repeated id counts once. */
const selection = z.object({
  feedbackIds: z
    .array(id)
    .min(1)
    .max(500)
    .transform((ids) => [...new Set(ids)]),
});

export const triageOperations = operationsOf('feedback', {
  listFeedback: {
    summary: 'List thumbs-downs, newest first',
    route: 'GET /v1/feedback/admin/list',
    permission: 'feedback:read',
    input: pageQuery.extend({
      status: feedbackStatus.optional(),
      agentId: id.optional(),
      reason: feedbackReason.optional(),
      source: feedbackSource.optional(),
      from: time.optional(),
      to: time.optional(),
    }),
    output: page(feedback),
  },
  getFeedbackSummary: {
    summary: 'Count thumbs-downs by reason, and the pending ones by agent and reason',
    route: 'GET /v1/feedback/admin/summary',
    permission: 'feedback:read',
    input: z.object({}),
    output: z.object({
      total: z.int(),
      byReason: z.record(feedbackReason, z.int()),
      pendingCount: z.int(),
      pendingMatrix: z.array(
        z.object({ agentId: id, agentName: z.string().nullable(), reason: feedbackReason, count: z.int() }),
      ),
    }),
  },
  listFeedbackExchanges: {
    summary: 'Read the question, reply and trace behind thumbs-downs. Those whose message is gone are left out',
    route: 'POST /v1/feedback/admin/exchanges',
    permission: 'feedback:read',
    audit: false,
    input: selection,
    output: z.object({ items: z.array(z.object({ feedbackId: id, question: z.string(), reply: z.string(), trace })) }),
  },
  draftExperiences: {
    summary: 'Have a model draft one or two lessons. Nothing is stored but its usage',
    route: 'POST /v1/feedback/admin/draft',
    permission: 'feedback:write',
    timeoutMs: 75_000,
    input: selection.extend({ agentId: id.optional() }),
    output: z.object({ experiences: z.array(z.object({ content: z.string() })) }),
  },
  convertFeedback: {
    summary: 'Turn pending thumbs-downs into one or two experiences, all or nothing',
    route: 'POST /v1/feedback/admin/convert',
    permission: 'feedback:write',
    input: selection.extend({
      agentId: id,
      experiences: z
        .array(z.object({ content: z.string(), sortOrder: sortOrder.optional() }))
        .min(1)
        .max(2),
    }),
    output: z.object({ experienceId: id }),
  },
  dismissFeedback: {
    summary: 'Dismiss pending thumbs-downs for good, all or nothing',
    route: 'POST /v1/feedback/admin/dismiss',
    permission: 'feedback:write',
    input: selection,
    output: z.object({ updated: z.int() }),
  },
});

export type Feedback = z.infer<typeof feedback>;
