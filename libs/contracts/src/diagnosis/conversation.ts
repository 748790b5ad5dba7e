import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id } from '../core/primitives';
import { usage } from './models';
import { run, step } from './records';

/** What a run did, and never what its tools returned. */
export const trace = run.extend({
  diagnosticId: id,
  steps: z.array(
    step
      .pick({ round: true, kind: true, tool: true, connectionName: true, status: true, durationMs: true, usage: true })
      .extend({
        /** What the call was aimed at, from its arguments. */
        target: z.string().nullable(),
      }),
  ),
  usage,
});

export const conversationOperations = operationsOf('diagnosis', {
  askFollowUp: {
    summary: "Ask a follow-up question. The reply comes on the diagnosis's stream",
    route: 'POST /v1/diagnostics/{id}/messages',
    permission: 'diagnostics:write',
    status: 202,
    input: byId.extend({ content: z.string().trim().min(1).max(8000) }),
    output: z.object({ id, runId: id }),
  },
  getMessageTrace: {
    summary: 'Read the trace of the run that a message started or came from',
    route: 'GET /v1/messages/{id}/trace',
    permission: 'diagnostics:read',
    input: byId,
    output: trace,
  },
  readExchanges: {
    summary:
      'The exchanges behind messages that got a thumbs-down, whoever owns them. Those that are gone are left out',
    permission: 'feedback:read',
    input: z.object({ messageIds: z.array(id).max(500) }),
    output: z.object({ items: z.array(z.object({ messageId: id, question: z.string(), reply: z.string(), trace })) }),
  },
});

export type Trace = z.infer<typeof trace>;
