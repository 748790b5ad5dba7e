import { z } from 'zod';
import { analysis, entity, finding, suspect, verdict } from '../analysis/analysis';
import { recovery } from '../analysis/recovery';
import { id, time } from '../core/primitives';
import { alertInput } from '../ingestion/alert';
import { similarCase } from '../knowledge/planning';
import { usage } from './models';
import { report } from '../reporting/report';

export const diagnosticStatus = z.enum(['queued', 'running', 'awaiting_approval', 'succeeded', 'failed', 'cancelled']);
export const phase = z.enum(['plan', 'execute', 'analyse', 'replan', 'report']);
export const planOrigin = z.enum(['runbook', 'generic']);

/** A model's working note. That its evidence exists is checked; its wording is not. */
export const hypothesis = z.object({
  text: z.string(),
  state: z.enum(['open', 'supported', 'ruled_out']),
  evidenceIds: z.array(id),
});

export const diagnosticSummary = z.object({
  id,
  title: z.string(),
  status: diagnosticStatus,
  partial: z.boolean(),
  verdict: verdict.nullable(),
  headline: z.string().nullable(),
  service: z.string().nullable(),
  severity: z.string().nullable(),
  shared: z.boolean(),
  /** Null when a rule started it. */
  ownerId: id.nullable(),
  incidentId: id.nullable(),
  agentId: id.nullable(),
  createdAt: time,
  verdictAt: time.nullable(),
  finishedAt: time.nullable(),
});

/** The cause that a person gave, on this diagnosis or on another of the same outage. */
const correction = z.object({ cause: z.string(), entity: entity.nullable(), correctedAt: time });

export const diagnostic = diagnosticSummary.extend({
  query: z.string().nullable(),
  alert: alertInput.nullable(),
  from: time.nullable(),
  to: time.nullable(),
  /** The part of the range in which the trouble was found, and which was diagnosed. A null `to` is until now. */
  trouble: z.object({ from: time, to: time.nullable() }).nullable(),
  planOrigin: planOrigin.nullable(),
  suspects: z.array(suspect),
  analysis: analysis.nullable(),
  similarCases: z.array(similarCase),
  hypotheses: z.array(hypothesis),
  /** The latest check, once its incident's alerts have ended. */
  recovery: recovery.nullable(),
  /** No run is under way. While a reply is written this is false, and `status` stays that of the diagnosis. */
  settled: z.boolean(),
  report: report.extend({ messageId: id }).nullable(),
  /** It stands in place of the verdict. `headline`, `suspects` and `report` keep what Inquest had concluded. */
  correction: correction.nullable(),
  /** What a person says fixed it. */
  fix: z.string().nullable(),
  error: z.string().nullable(),
  /** The last event that this reply reflects. */
  lastSequence: z.int(),
});

export const step = z.object({
  id,
  runId: id,
  number: z.int(),
  round: z.int(),
  /** `retrieval`, `discovery`, `changes` and `snapshot` read Inquest's own data; `tool` goes through a connection; `model` is one model call; `read` reads on in a result. */
  kind: z.enum(['retrieval', 'discovery', 'changes', 'snapshot', 'tool', 'model', 'read']),
  /** Who asked for it. */
  origin: z.enum(['plan', 'runbook', 'replan', 'model']),
  tool: z.string(),
  connectionId: id.nullable(),
  connectionName: z.string().nullable(),
  arguments: z.record(z.string(), z.unknown()),
  status: z.enum(['running', 'awaiting_approval', 'ok', 'empty', 'failed', 'cancelled']),
  error: z.string().nullable(),
  auditId: id.nullable(),
  approvalId: id.nullable(),
  usage: usage.nullable(),
  startedAt: time,
  durationMs: z.number().nullable(),
});

export const evidence = z.object({
  id,
  /** Reports cite it as E1, E2 and so on. */
  number: z.int(),
  runId: id,
  /** For a finding, the step whose data it came from. */
  stepId: id.nullable(),
  kind: z.enum(['alert', 'question', 'document', 'discovery', 'result', 'finding']),
  status: z.enum(['ok', 'empty', 'failed']),
  title: z.string(),
  /** The connection or document. */
  source: z.string().nullable(),
  /** For failed evidence, the error. */
  excerpt: z.string(),
  query: z.string().nullable(),
  from: time.nullable(),
  to: time.nullable(),
  link: z.string().nullable(),
  finding: finding.nullable(),
  createdAt: time,
});

export const message = z.object({
  id,
  runId: id,
  role: z.enum(['user', 'assistant']),
  /** Markdown from the assistant, plain text from a user. */
  content: z.string(),
  reportId: id.nullable(),
  userId: id.nullable(),
  createdAt: time,
});

export const run = z.object({
  id,
  kind: z.enum(['diagnosis', 'reply', 'recovery']),
  status: diagnosticStatus,
  error: z.string().nullable(),
  agentId: id,
  experienceIds: z.array(id),
  createdAt: time,
  finishedAt: time.nullable(),
});

export const checkpoint = z.object({ id, runId: id, stepId: id.nullable(), phase, round: z.int(), createdAt: time });

export type DiagnosticStatus = z.infer<typeof diagnosticStatus>;
export type Phase = z.infer<typeof phase>;
export type PlanOrigin = z.infer<typeof planOrigin>;
export type DiagnosticSummary = z.infer<typeof diagnosticSummary>;
export type Diagnostic = z.infer<typeof diagnostic>;
export type Review = Pick<Diagnostic, 'correction' | 'fix'>;
export type Hypothesis = z.infer<typeof hypothesis>;
export type Run = z.infer<typeof run>;
export type Step = z.infer<typeof step>;
export type Evidence = z.infer<typeof evidence>;
export type Message = z.infer<typeof message>;
export type Checkpoint = z.infer<typeof checkpoint>;

/** Something of the owner's alone that sharing a diagnosis would show. */
export interface PersonalThing {
  kind: 'connection' | 'knowledge_base' | 'document';
  name: string;
}
