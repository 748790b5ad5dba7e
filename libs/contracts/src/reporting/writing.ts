import { z } from 'zod';
import { analysis, suspect } from '../analysis/analysis';
import { operationsOf } from '../core/operation';
import { id, language, time } from '../core/primitives';
import { evidence, step } from '../diagnosis/records';
import { alertInput } from '../ingestion/alert';
import { seriesDigest } from '../tools/calls';
import { claim } from './report';
import { runbookCheck, similarCase } from '../knowledge/planning';

/** A sentence as a model wrote it. */
export const statement = z.object({
  /** A `suggestion` needs no evidence, but must not say that anything was done, or give a false figure as a fact. */
  kind: z.enum(['claim', 'cause', 'suggestion']),
  text: z.string(),
  /** The numbers of the evidence that it cites. */
  cites: z.array(z.number()),
  /** With `suggestion`, a block of code exactly as it was written. */
  command: z.string().optional(),
  /** With `cause`, the name of what it blames. */
  blames: z.string().optional(),
  fault: suspect.shape.fault.optional(),
});

const checkedClaim = claim.omit({ id: true }).extend({
  /** The kind of fault that a cause names, if its evidence is about that. */
  fault: suspect.shape.fault.optional(),
});
const citedEvidence = z.array(evidence.omit({ finding: true }));
const written = z.object({ reportId: id, headline: z.string(), markdown: z.string() });

/** What a model added to a run. */
export const modelAccount = z.object({
  /** Why it added nothing, or less than it might have. */
  shortfall: z.object({ kind: z.enum(['failed', 'budget', 'nonsense', 'limit']), message: z.string() }).nullable(),
  /** Null when it named no cause. */
  cause: checkedClaim.extend({ blames: z.string() }).nullable(),
  /** It said that the evidence is not enough. */
  foundNoCause: z.boolean(),
  claims: z.array(checkedClaim),
});

const followedRunbook = z.object({
  name: z.string(),
  evidenceId: id,
  checks: z.array(runbookCheck.extend({ stepId: id.nullable(), series: seriesDigest.optional() })),
});

/** All that a report is made from. The same facts always give the same report. */
export const reportFacts = z.object({
  diagnosticId: id,
  runId: id,
  language,
  title: z.string(),
  alert: alertInput.nullable(),
  relatedAlertCount: z.int(),
  query: z.string().nullable(),
  /** What was read. A snapshot has no window but its own. */
  window: z.object({ from: time, to: time }).nullable(),
  /** Why the diagnosis failed: no source exists, none answered, or the run itself broke. */
  failure: z.object({ kind: z.enum(['no_source', 'no_answer', 'broken']), message: z.string() }).nullable(),
  /** The failed evidence that makes the diagnosis partial or failed. */
  gapEvidenceIds: z.array(id),
  /** A finding's id is the id of its evidence. */
  analysis: analysis.nullable(),
  steps: z.array(step),
  evidence: citedEvidence,
  /** Null when no model is set up. */
  model: modelAccount.nullable(),
  runbook: followedRunbook.nullable(),
  /** The runbook for the cause, if that is another than the alert's. */
  causeRunbook: followedRunbook.optional(),
  retrievalNote: z.string().nullable(),
  similarCases: z.array(similarCase),
  /** Calls that a person approved. Nothing else may be reported as done. */
  actions: z.array(z.object({ stepId: id, approvedByName: z.string() })),
});

export const writingOperations = operationsOf('reporting', {
  writeReport: {
    summary: 'Write and store the report of a run',
    permission: 'signed-in',
    input: reportFacts,
    output: written,
  },
  writeReply: {
    summary: 'Store the checked claims of a reply, and render them',
    permission: 'signed-in',
    input: z.object({ diagnosticId: id, runId: id, language, model: modelAccount, evidence: citedEvidence }),
    output: written,
  },
  checkStatements: {
    summary: "Check a model's statements against the stored evidence of a diagnostic",
    permission: 'signed-in',
    input: z.object({ diagnosticId: id, language, statements: z.array(statement).max(100) }),
    /** One for each statement, in order. */
    output: z.object({ claims: z.array(checkedClaim) }),
  },
});

export type Statement = z.infer<typeof statement>;
export type CheckedClaim = z.infer<typeof checkedClaim>;
export type ModelAccount = z.infer<typeof modelAccount>;
export type ReportFacts = z.infer<typeof reportFacts>;
