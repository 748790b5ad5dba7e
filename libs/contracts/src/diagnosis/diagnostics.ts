import { z } from 'zod';
import { verdict } from '../analysis/analysis';
import { account } from '../analysis/account';
import { entityReference } from '../analysis/declarations';
import { operationsOf } from '../core/operation';
import { byId, id, name, nothing, page, pageQuery, time, uploadedFile } from '../core/primitives';
import { alertInput } from '../ingestion/alert';
import { report, reportEvidenceLink } from '../reporting/report';
import { toolAudit } from '../tools/calls';
import { checkpoint, diagnostic, diagnosticStatus, diagnosticSummary, evidence, message, run, step } from './records';

const idempotencyKey = z.string().min(1).max(200);
/** The IANA zone of a time in the question, such as "at 14:00". */
const timeZone = z.string().max(100).default('UTC');
/** False leaves the diagnosis to the engine, even when a model is set up. */
const useModel = z.union([z.boolean(), z.stringbool()]).optional();

export const diagnosticOperations = operationsOf('diagnosis', {
  startDiagnostic: {
    summary: 'Start a diagnosis of an alert or a question',
    route: 'POST /v1/diagnostics',
    permission: 'diagnostics:write',
    status: 202,
    headers: { idempotencyKey: 'idempotency-key' },
    input: z.object({
      query: z.string().trim().max(8000).optional(),
      alert: alertInput.optional(),
      service: name.optional(),
      from: time.optional(),
      to: time.optional(),
      timeZone,
      agentId: id.optional(),
      useModel,
      idempotencyKey: idempotencyKey.optional(),
    }),
    output: byId,
  },
  readTimeRange: {
    summary: 'Say which time range a question names, without starting a diagnosis',
    route: 'POST /v1/diagnostics/time-range',
    permission: 'diagnostics:write',
    audit: false,
    input: z.object({ query: z.string().max(8000), timeZone }),
    /** A null `to` is until now. A diagnosis refuses a range that is `tooLong`. */
    output: z.object({ range: z.object({ from: time, to: time.nullable(), tooLong: z.boolean() }).nullable() }),
  },
  startIncidentDiagnostic: {
    summary: "Start the workspace's diagnosis of an incident",
    permission: 'diagnostics:write',
    input: z.object({
      incidentId: id,
      idempotencyKey,
      /** The most severe, then the earliest. */
      alert: alertInput,
      relatedAlerts: z.array(alertInput).max(100),
      agentId: id.nullable(),
      priority: z.enum(['manual', 'critical', 'normal']),
    }),
    output: byId,
  },
  startSnapshotDiagnostic: {
    summary: "Diagnose an uploaded snapshot: its files, or an export's archive",
    route: 'POST /v1/diagnostics/snapshot',
    permission: 'diagnostics:write',
    status: 202,
    body: 'upload',
    bodyLimit: 64 * 2 ** 20,
    timeoutMs: 60_000,
    input: z.object({ files: z.array(uploadedFile).min(1).max(20), agentId: id.optional(), useModel }),
    output: byId,
  },
  startSampleDiagnostic: {
    summary: 'Diagnose the sample incident, which was recorded from the demo shop',
    route: 'POST /v1/diagnostics/sample',
    permission: 'diagnostics:write',
    status: 202,
    input: nothing,
    output: byId,
  },
  listDiagnostics: {
    summary: 'List diagnoses, newest first',
    route: 'GET /v1/diagnostics',
    permission: 'diagnostics:read',
    input: pageQuery.extend({
      status: diagnosticStatus.optional(),
      verdict: verdict.optional(),
      incidentId: id.optional(),
      /** Words, in any order, of the title, the alert's summary, the cause or the fix. */
      search: z.string().max(200).optional(),
      /** Each as `name=value`. */
      label: z
        .array(
          z
            .string()
            .regex(/^[^=]+=/, 'must be name=value')
            .max(500),
        )
        .max(20)
        .optional(),
    }),
    output: page(diagnosticSummary.extend({ correctedCause: z.string().nullable() })),
  },
  getDiagnostic: {
    summary: 'Read a diagnosis, with its verdict and report',
    route: 'GET /v1/diagnostics/{id}',
    permission: 'diagnostics:read',
    input: byId,
    output: diagnostic,
  },
  getEvidenceChain: {
    summary: 'Read all that a diagnosis did and found',
    route: 'GET /v1/diagnostics/{id}/evidence-chain',
    permission: 'diagnostics:read',
    input: byId.extend({
      evidenceAfter: z
        .int()
        .min(1)
        .max(2 ** 31 - 1)
        .optional()
        .describe(
          "For a reader that has them already: leave out the evidence up to this number, and the analysis's findings",
        ),
    }),
    output: z.object({
      task: diagnostic,
      steps: z.array(step),
      toolAudits: z.array(toolAudit),
      evidence: z.array(evidence),
      reports: z.array(report),
      reportEvidenceLinks: z.array(reportEvidenceLink),
      checkpoints: z.array(checkpoint),
      messages: z.array(message),
      runs: z.array(run),
    }),
  },
  exportSnapshot: {
    summary: 'Download the data that a diagnosis analysed, for `inquest analyze`',
    route: 'GET /v1/diagnostics/{id}/snapshot',
    permission: 'diagnostics:read',
    download: true,
    timeoutMs: 60_000,
    input: byId,
    output: uploadedFile,
  },
  getEntityAccount: {
    summary: 'Say why a diagnosis did not name an entity, and which declarations would make it do so',
    route: 'GET /v1/diagnostics/{id}/why-not',
    permission: 'diagnostics:read',
    timeoutMs: 60_000,
    input: byId.extend(entityReference.shape),
    output: account,
  },
  cancelDiagnostic: {
    summary: 'Stop a diagnosis, or the reply that it is writing',
    route: 'POST /v1/diagnostics/{id}/cancel',
    permission: 'diagnostics:write',
    input: byId,
    output: diagnosticSummary,
  },
  shareDiagnostic: {
    summary: 'Share your diagnosis with the workspace, which needs diagnostics:write, or make it private again',
    route: 'PUT /v1/diagnostics/{id}/sharing',
    permission: 'signed-in',
    input: byId.extend({
      shared: z.boolean(),
      /** Without it, a diagnosis that read something personal is refused with `SHARES_PERSONAL`, which lists that in `personal`. */
      includePersonal: z.boolean().default(false),
    }),
    output: diagnosticSummary,
  },
  rerunDiagnostic: {
    summary: 'Diagnose the same alert or question again, as a new diagnosis',
    route: 'POST /v1/diagnostics/{id}/rerun',
    permission: 'diagnostics:write',
    status: 202,
    input: byId,
    output: byId,
  },
  deleteDiagnostic: {
    summary: 'Delete a diagnosis, with its evidence, report and case: your own, or as an admin any that you can read',
    route: 'DELETE /v1/diagnostics/{id}',
    permission: 'signed-in',
    input: byId,
    output: nothing,
  },
});
