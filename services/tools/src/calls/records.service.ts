import { Injectable } from '@nestjs/common';
import { found, type Input, type Output, type Payload } from '@inquest/contracts';
import { Database, iso, newestFirst, newId, olderThan, toPage, visibleTo, type Prisma } from '@inquest/db';
import { Works, type JobContext } from '@inquest/jobs';
import { redactDeep, scrubError, toStorable } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { ConnectionStore } from '../connections/connection-store';

/** Serves and purges the stored results and audit records of tool calls. */
@Injectable()
export class RecordsService {
  constructor(
    private readonly db: Database,
    private readonly store: ConnectionStore,
  ) {}

  @Handles('readToolResult')
  async read(
    { diagnosticId, resultId, offset, length }: Input<'readToolResult'>,
    { caller }: CallContext,
  ): Promise<Output<'readToolResult'>> {
    const where = { id: resultId, diagnosticId, workspaceId: caller.workspaceId };
    const { text } = found(await this.db.prisma.toolResult.findFirst({ where, select: { text: true } }), 'result');
    return { text: toStorable(text.slice(offset, offset + length)), totalLength: text.length };
  }

  @Handles('recordAudit')
  async record(input: Input<'recordAudit'>, { caller }: CallContext): Promise<Output<'recordAudit'>> {
    const { diagnosticId, stepId, tool, status, error, durationMs } = input;
    const [row] = await this.db.prepared.query<{ auditId: string }>(
      `INSERT INTO tool_audits (id, workspace_id, diagnostic_id, step_id, tool, arguments, status, error, user_id, duration_ms, started_at)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, now() - $10::float8 * interval '1 millisecond')
       ON CONFLICT (diagnostic_id, step_id, workspace_id) DO UPDATE SET tool = tool_audits.tool RETURNING id AS "auditId"`,
      [
        newId(),
        caller.workspaceId,
        diagnosticId,
        stepId,
        tool,
        JSON.stringify(redactDeep(input.arguments)),
        status,
        error && scrubError(error),
        caller.userId,
        durationMs,
      ],
    );
    return found(row, 'audit record');
  }

  @Handles('listConnectionAudits')
  async list(
    { id, limit, cursor }: Input<'listConnectionAudits'>,
    { caller }: CallContext,
  ): Promise<Output<'listConnectionAudits'>> {
    const { workspaceId } = await this.store.editable(caller, id);
    const { prisma } = this.db;
    const rows = await prisma.toolAuditView.findMany({
      where: { workspaceId, connectionId: id, ...olderThan(cursor) },
      omit: { workspaceId: true },
      ...newestFirst(limit),
    });
    const [diagnostics, users] = await Promise.all([
      prisma.diagnosticView.findMany({
        where: { ...visibleTo(caller), id: { in: rows.map((row) => row.diagnosticId) } },
        select: { id: true },
      }),
      prisma.userView.findMany({ where: { id: { in: rows.flatMap(({ userId }) => userId ?? []) } } }),
    ]);
    const visible = new Set(diagnostics.map((diagnostic) => diagnostic.id));
    const names = new Map(users.map((user) => [user.id, user.name]));
    return toPage(rows, limit, (row) => {
      const open = visible.has(row.diagnosticId) || row.approvedByName !== null;
      return {
        ...row,
        diagnosticId: visible.has(row.diagnosticId) ? row.diagnosticId : null,
        arguments: open ? (row.arguments as Prisma.JsonObject) : {},
        error: open ? row.error : null,
        userName: names.get(row.userId ?? '') ?? null,
        startedAt: iso(row.startedAt),
      };
    });
  }

  /** Deletes what a diagnosis's calls read. The record of each call is kept, and so are the arguments of a write. */
  @Works('purgeToolResults')
  async purge({ diagnosticId }: Payload<'purgeToolResults'>, { workspaceId }: JobContext): Promise<void> {
    await this.db.transaction(async (tx) => {
      // This comes first, so that a call that ends later stores nothing.
      await tx.query(
        `UPDATE tool_audits SET outcome = NULL, error = NULL, holder = NULL,
           arguments = CASE WHEN approved_by_name IS NULL THEN '{}' ELSE arguments END,
           status = CASE WHEN status NOT IN ('started', 'needs_approval') THEN status
                         WHEN approved_by_name IS NULL THEN 'failed' ELSE 'outcome_unknown' END
         WHERE workspace_id = $1 AND diagnostic_id = $2`,
        [workspaceId, diagnosticId],
      );
      await tx.prisma.toolResult.deleteMany({ where: { workspaceId, diagnosticId } });
      await tx.prisma.approval.deleteMany({ where: { workspaceId, diagnosticId } });
    });
  }
}
