import { Injectable } from '@nestjs/common';
import { can, type Caller, type Input, type Output, type Report } from '@inquest/contracts';
import {
  Database,
  likeLiteral,
  reviewsOf,
  selectionOf,
  toPage,
  WithheldCases,
  withheldCases,
  type Diagnostic as DiagnosticRow,
} from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { publicStep } from '../journal/entry';
import { toCheckpoint, toEvidence, toMessage, toRun, toStoredStep } from '../journal/stored';
import { NOT_OF_A_BACKTEST } from '../runs/outage-verdict';
import { SUMMARY, toAudit, toDiagnostic, toReport, toSummary } from './present';
import { visibleWithAnalysis } from './visible';

/** Prisma cannot write the containment test that the index on labels serves. */
const LIST = `SELECT ${selectionOf(SUMMARY)} FROM diagnostics WHERE id = ANY(ARRAY(
    SELECT id FROM diagnostics d WHERE workspace_id = $1 AND (shared OR owner_id = $2) AND deleted_at IS NULL AND ${NOT_OF_A_BACKTEST}
      AND ($3::text IS NULL OR status = $3) AND ($4::text IS NULL OR verdict = $4) AND ($5::text IS NULL OR incident_id = $5)
      AND ($6::text[] IS NULL OR search_text LIKE ALL ($6) OR id = ANY ($10))
      AND ($7::jsonb IS NULL OR labels @> $7) AND ($8::text IS NULL OR id < $8)
    ORDER BY id DESC LIMIT $9))
  ORDER BY id DESC`;

const REVIEWED_WITH_WORDS = `SELECT d.id FROM v_corrections c JOIN diagnostics d ON d.id = c.diagnostic_id
  WHERE c.workspace_id = $1 AND lower(concat_ws(chr(10), d.search_text, c.cause, c.fix)) LIKE ALL ($2)`;

const idsOf = (rows: { id: string }[]): string[] => rows.map(({ id }) => id);

@Injectable()
export class Reader {
  constructor(private readonly db: Database) {}

  @Handles('listDiagnostics')
  async list(input: Input<'listDiagnostics'>, { caller }: CallContext): Promise<Output<'listDiagnostics'>> {
    const { status, verdict, incidentId, search, label = [], cursor, limit } = input;
    const pairs = label.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]);
    const labels = Object.fromEntries(pairs);
    // A label cannot have two values, so such a filter matches nothing.
    if (pairs.some(([name, value]) => labels[name] !== value)) return { items: [], nextCursor: null };
    const words = search
      ?.toLowerCase()
      .match(/\S+/g)
      ?.map((word) => `%${likeLiteral(word)}%`);
    const reviewed =
      words && can(caller, 'knowledge:read')
        ? await this.db.query<{ id: string }>(REVIEWED_WITH_WORDS, [caller.workspaceId, words])
        : [];
    const filters = [status, verdict, incidentId, words, pairs.length ? JSON.stringify(labels) : null, cursor];
    const rows = await this.db.query<Pick<DiagnosticRow, keyof typeof SUMMARY>>(LIST, [
      caller.workspaceId,
      caller.userId,
      ...filters,
      limit + 1,
      idsOf(reviewed),
    ]);
    const reviewOf = await reviewsOf(this.db, caller, idsOf(rows));
    return toPage(rows, limit, (row) => ({
      ...toSummary(row),
      correctedCause: reviewOf(row.id).correction?.cause ?? null,
    }));
  }

  @Handles('getDiagnostic')
  async get({ id }: Input<'getDiagnostic'>, { caller }: CallContext): Promise<Output<'getDiagnostic'>> {
    const row = await visibleWithAnalysis(this.db.prisma, caller, id);
    const withheld = await this.withheld(caller, row);
    const reviewOf = await reviewsOf(this.db.prepared, caller, [id]);
    return toDiagnostic(row, await this.reports(row, [row.reportId], withheld), withheld, reviewOf(id));
  }

  /** The diagnostic is read first, so the rest is at least as new as its `lastSequence`. */
  @Handles('getEvidenceChain')
  async chain(
    { id, evidenceAfter = 0 }: Input<'getEvidenceChain'>,
    { caller }: CallContext,
  ): Promise<Output<'getEvidenceChain'>> {
    const row = await visibleWithAnalysis(this.db.prisma, caller, id);
    const { prisma } = this.db;
    const where = { workspaceId: row.workspaceId, diagnosticId: id };
    const [steps, audits, evidence, checkpoints, messages, runs] = await Promise.all([
      prisma.step.findMany({ where, orderBy: { number: 'asc' }, omit: { result: true } }),
      prisma.toolAuditView.findMany({ where, orderBy: { id: 'asc' } }),
      prisma.evidence.findMany({ where: { ...where, number: { gt: evidenceAfter } }, orderBy: { number: 'asc' } }),
      prisma.checkpoint.findMany({ where, orderBy: { id: 'asc' } }),
      prisma.message.findMany({ where, orderBy: { id: 'asc' } }),
      prisma.run.findMany({ where, orderBy: { id: 'asc' } }),
    ]);
    // This is read last, because the messages may include a report that was committed during the reads above.
    const withheld = await withheldCases(this.db.prepared, caller, id);
    const reports = await this.reports(
      row,
      messages.map(({ reportId }) => reportId),
      withheld,
    );
    const reviewOf = await reviewsOf(this.db.prepared, caller, [id]);
    const task = toDiagnostic(row, reports, withheld, reviewOf(id));
    return {
      task: evidenceAfter && task.analysis ? { ...task, analysis: { ...task.analysis, findings: [] } } : task,
      steps: steps.map((step) => publicStep(toStoredStep({ ...step, result: null }))),
      toolAudits: audits.map(toAudit),
      evidence: evidence.map(toEvidence),
      reports,
      reportEvidenceLinks: reports.flatMap(({ id: reportId, sections }) =>
        sections
          .flatMap(({ claims }) => claims)
          .flatMap(({ id: claimId, evidenceIds }) =>
            evidenceIds.map((evidenceId) => ({ reportId, claimId, evidenceId })),
          ),
      ),
      checkpoints: checkpoints.map(toCheckpoint),
      messages: messages.map((message) => withheld.fromMessage(toMessage(message))),
      runs: runs.map(toRun),
    };
  }

  private async withheld(reader: Caller, { id, similarCases }: DiagnosticRow): Promise<WithheldCases> {
    return (similarCases as unknown[]).length ? withheldCases(this.db.prepared, reader, id) : new WithheldCases();
  }

  private async reports(
    { workspaceId }: DiagnosticRow,
    reportIds: (string | null)[],
    withheld: WithheldCases,
  ): Promise<Report[]> {
    const ids = reportIds.filter((id) => id !== null);
    if (!ids.length) return [];
    return (
      await this.db.prisma.reportView.findMany({ where: { workspaceId, id: { in: ids } }, orderBy: { id: 'asc' } })
    ).map((report) => withheld.fromReport(toReport(report)));
  }
}
