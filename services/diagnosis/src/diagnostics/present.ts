import type { Diagnostic, DiagnosticSummary, Report, Review, ToolAudit } from '@inquest/contracts';
import {
  iso,
  type Diagnostic as DiagnosticRow,
  type ReportView,
  type ToolAuditView,
  type WithheldCases,
} from '@inquest/db';

export const SUMMARY = {
  id: true,
  title: true,
  status: true,
  partial: true,
  verdict: true,
  headline: true,
  service: true,
  severity: true,
  shared: true,
  ownerId: true,
  incidentId: true,
  agentId: true,
  createdAt: true,
  verdictAt: true,
  finishedAt: true,
} satisfies Record<keyof DiagnosticSummary, true>;

export function toSummary(row: Pick<DiagnosticRow, keyof typeof SUMMARY>): DiagnosticSummary {
  const fields = Object.fromEntries(Object.keys(SUMMARY).map((field) => [field, row[field as keyof typeof SUMMARY]]));
  return {
    ...fields,
    createdAt: iso(row.createdAt),
    verdictAt: iso(row.verdictAt),
    finishedAt: iso(row.finishedAt),
  } as DiagnosticSummary;
}

export function toReport({ id, runId, language, headline, sections, markdown, createdAt }: ReportView): Report {
  return { id, runId, language, headline, sections, markdown, createdAt: iso(createdAt) } as Report;
}

export function toDiagnostic(
  row: DiagnosticRow,
  reports: Report[],
  withheld: WithheldCases,
  review: Review,
): Diagnostic {
  const { query, error, lastSequence, settled } = row;
  const { alert, planOrigin, analysis, similarCases, hypotheses, recovery } = row as unknown as Diagnostic;
  const report = reports.find(({ id }) => id === row.reportId);
  return {
    ...toSummary(row),
    ...review,
    query,
    alert,
    from: iso(row.from),
    to: iso(row.to),
    trouble: row.troubleFrom && { from: iso(row.troubleFrom), to: iso(row.troubleTo) },
    planOrigin,
    suspects: analysis?.suspects ?? [],
    analysis,
    similarCases: withheld.fromList(similarCases),
    error,
    lastSequence,
    settled,
    hypotheses,
    recovery,
    report: report && row.reportMessageId ? { ...report, messageId: row.reportMessageId } : null,
  };
}

export function toAudit({ workspaceId: _workspace, ...row }: ToolAuditView): ToolAudit {
  return { ...row, arguments: row.arguments as ToolAudit['arguments'], startedAt: iso(row.startedAt) };
}
