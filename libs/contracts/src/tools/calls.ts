import { z } from 'zod';
import { entity } from '../analysis/analysis';
import { operationsOf } from '../core/operation';
import { id, labels, scope, time } from '../core/primitives';
import { declaration } from '../analysis/declarations';
import { alertInput } from '../ingestion/alert';

/** What is being diagnosed. Connectors take their scope and window from here, never from a model. */
export const subject = z.object({
  alert: alertInput.nullable(),
  query: z.string().nullable(),
  service: z.string().nullable(),
  /** When the trouble was noticed: the alert's start, or the start of the range that was asked about. */
  noticedAt: time,
  /** The window to read, with the look-back that gives the baseline. */
  from: time,
  to: time,
  /** These two are known after the first analysis. */
  onset: time.nullable(),
  suspects: z.array(entity),
  /** The databases that metrics cover, and that have no part in the cause that was found. */
  unsuspected: z.array(entity).optional(),
  /** The trouble that was asked about is over, or the window ended before the run began. */
  past: z.boolean().optional(),
  /** When the run began. What another diagnosis has asked a source since then is new enough for this one. */
  askedAt: time.optional(),
  /** The edges and aliases that people have declared, which a reader follows as it does those that it finds. */
  declarations: z.array(declaration).optional(),
  /** The workspace's own checks, each a `CustomCheck` of the catalogue. */
  checks: z.array(z.looseObject({ id: z.string() })).optional(),
  /** Nothing later than `to` may be read, and each source is asked gently. */
  backtest: z.boolean().optional(),
});

export const availableTool = z.object({
  connectionId: id,
  connectionName: z.string(),
  connectionKind: z.string(),
  name: z.string(),
  description: z.string(),
  /** JSON Schema, less the pinned arguments. */
  inputSchema: z.record(z.string(), z.unknown()),
  access: z.enum(['read', 'write']),
  /**
   * A plan calls `scan` tools to find the trouble in a long range, then `opening` tools, and then `closer` tools on the top
   * suspects. A recovery check calls `recovery` tools. All are called with no arguments.
   */
  stages: z.array(z.enum(['scan', 'opening', 'closer', 'recovery'])),
});

const call = z.object({
  auditId: id,
  durationMs: z.number(),
  /** The exact query, its time range, and the same query in the source's own UI. */
  query: z.string().nullable(),
  from: time.nullable(),
  to: time.nullable(),
  link: z.string().nullable(),
});

/** What the series of a query did. */
export const seriesDigest = z.object({
  count: z.int(),
  /** The range of their last values. */
  lowestEnd: z.number(),
  highestEnd: z.number(),
  /** Its labels are those that set it apart from the others. */
  movedMost: z.object({
    labels: z.record(z.string(), z.string()),
    first: z.number(),
    highest: z.number(),
    last: z.number(),
  }),
});

export const toolOutcome = z.discriminatedUnion('status', [
  call.extend({
    status: z.literal('ok'),
    resultId: id,
    excerpt: z.string(),
    series: seriesDigest.optional(),
    hasTelemetry: z.boolean(),
    truncated: z.boolean(),
  }),
  call.extend({ status: z.literal('empty'), note: z.string() }),
  call.extend({ status: z.literal('failed'), error: z.string(), retryable: z.boolean() }),
  call.extend({ status: z.literal('needs_approval'), approvalId: id, expiresAt: time }),
]);

export const toolAudit = z.object({
  id,
  diagnosticId: id,
  stepId: id,
  connectionId: id.nullable(),
  connectionName: z.string().nullable(),
  tool: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  /** `started`, `ok`, `empty`, `failed`, `needs_approval` or `outcome_unknown`. */
  status: z.string(),
  error: z.string().nullable(),
  userId: id.nullable(),
  approvedByName: z.string().nullable(),
  startedAt: time,
  durationMs: z.number().nullable(),
});

const step = z.object({
  diagnosticId: id,
  runId: id,
  stepId: id,
  tool: z.string(),
  arguments: z.record(z.string(), z.unknown()),
});

export const TOOL_CALL_TIMEOUT_MS = 130_000;

export const callOperations = operationsOf('tools', {
  discoverTools: {
    summary: "List the tools that a run may call. This list is the run's whitelist",
    permission: 'connections:read',
    input: z.object({ scope, alertLabels: labels.nullable(), backtest: z.boolean().optional() }),
    output: z.object({
      tools: z.array(availableTool),
      failures: z.array(z.object({ connectionId: id, connectionName: z.string(), error: z.string() })),
    }),
    timeoutMs: 30_000,
  },
  callTool: {
    summary: 'Call a tool for a step. Asked again for the same step, it returns the stored outcome',
    permission: 'diagnostics:write',
    input: step.extend({ connectionId: id, scope, subject }),
    output: toolOutcome,
    timeoutMs: TOOL_CALL_TIMEOUT_MS,
  },
  readToolResult: {
    summary: "Read further into a stored result's text",
    permission: 'diagnostics:write',
    input: z.object({ diagnosticId: id, resultId: id, offset: z.int().min(0), length: z.int().min(1).max(20_000) }),
    output: z.object({ text: z.string(), totalLength: z.int() }),
  },
  recordAudit: {
    summary: "Audit a step that read Inquest's own data, such as the runbooks. Once per step",
    permission: 'diagnostics:write',
    input: step.extend({
      status: z.enum(['ok', 'empty', 'failed']),
      error: z.string().nullable(),
      durationMs: z.number(),
    }),
    output: z.object({ auditId: id }),
  },
});

export type Subject = z.infer<typeof subject>;
export type AvailableTool = z.infer<typeof availableTool>;
export type SeriesDigest = z.infer<typeof seriesDigest>;
export type ToolOutcome = z.infer<typeof toolOutcome>;
export type ToolAudit = z.infer<typeof toolAudit>;
