import { z } from 'zod';
import { analysis } from '../analysis/analysis';
import { operationsOf } from '../core/operation';
import { id, language, time } from '../core/primitives';
import { evidence, step } from '../diagnosis/records';
import { alertInput } from '../ingestion/alert';
import { runbookCheck, similarCase } from '../knowledge/planning';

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
  evidence: z.array(evidence.omit({ finding: true })),
  runbook: z
    .object({ name: z.string(), evidenceId: id, checks: z.array(runbookCheck.extend({ stepId: id.nullable() })) })
    .nullable(),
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
    output: z.object({ reportId: id, headline: z.string(), markdown: z.string() }),
  },
});

export type ReportFacts = z.infer<typeof reportFacts>;
