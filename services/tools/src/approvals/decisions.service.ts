import { Injectable } from '@nestjs/common';
import { can, found, InquestError, type Approval, type Caller, type Input, type Output } from '@inquest/contracts';
import { Database, given, iso, newestFirst, olderThan, toPage, visibleTo, type Approval as Row } from '@inquest/db';
import { Every, Outbox } from '@inquest/jobs';
import { redact, redactDeep } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { SecretBox } from '@inquest/runtime';
import type { WriteRequest } from './request';

/** A request has lapsed when it has expired, or its diagnosis is no longer waiting for the answer. */
const LAPSED = `(expires_at <= now() OR EXISTS (SELECT FROM v_diagnostics WHERE id = approvals.diagnostic_id AND settled))`;

const PRIVATE_OWNERS = `SELECT d.id AS "diagnosticId", u.id, u.name FROM v_diagnostics d JOIN v_users u ON u.id = d.owner_id
  WHERE d.workspace_id = $1 AND d.id = ANY ($2) AND NOT d.shared`;

/** Maps the id of each private diagnosis to its owner. */
type Owners = Map<string, Approval['privateTo']>;

/** Lists approval requests for people, and records their decisions. */
@Injectable()
export class DecisionsService {
  constructor(
    private readonly db: Database,
    private readonly box: SecretBox,
    private readonly outbox: Outbox,
  ) {}

  @Handles('listApprovals')
  async list(
    { status, limit, cursor }: Input<'listApprovals'>,
    { caller }: CallContext,
  ): Promise<Output<'listApprovals'>> {
    const where = { workspaceId: caller.workspaceId, ...given({ status }), ...olderThan(cursor) };
    const rows = await this.db.prisma.approval.findMany({ where, ...newestFirst(limit) });
    const owners = await this.privateOwners(caller, rows);
    return toPage(rows, limit, (row) => this.present(row, caller, owners));
  }

  /** An approver can see the request of a private diagnosis, though nothing else of that diagnosis. */
  @Handles('getApproval')
  async get({ id }: Input<'getApproval'>, { caller }: CallContext): Promise<Approval> {
    const { prisma } = this.db;
    const row = found(await prisma.approval.findFirst({ where: { id, workspaceId: caller.workspaceId } }), 'approval');
    if (!can(caller, 'approvals:decide'))
      found(
        await prisma.diagnosticView.findFirst({
          where: { ...visibleTo(caller), id: row.diagnosticId },
          select: { id: true },
        }),
        'approval',
      );
    return this.present(row, caller, await this.privateOwners(caller, [row]));
  }

  @Handles('decideApproval')
  async decide({ id, decision, comment }: Input<'decideApproval'>, context: CallContext): Promise<Approval> {
    const { workspaceId, userId } = context.caller;
    const user = userId && (await this.db.prisma.userView.findFirst({ where: { id: userId } }));
    if (!user) throw new InquestError('FORBIDDEN', 'Only a person can decide on a write.');
    const decided = await this.db.sqlTransaction(async (tx) => {
      const [row] = await tx.query<{ runId: string }>(
        `UPDATE approvals SET status = $3, decided_by_id = $4, decided_by_name = $5, comment = $6, decided_at = now()
         WHERE id = $1 AND workspace_id = $2 AND decided_at IS NULL AND NOT ${LAPSED} RETURNING run_id AS "runId"`,
        [
          id,
          workspaceId,
          decision === 'approve' ? 'approved' : 'refused',
          userId,
          user.name,
          comment ? redact(comment) : null,
        ],
      );
      if (row) await this.outbox.add(tx, 'resumeRun', workspaceId, row);
      return Boolean(row);
    });
    // A request that has just lapsed must be marked first, so that the error can say whether it expired or was
    // cancelled.
    if (!decided) await this.expire();
    const approval = await this.get({ id }, context);
    if (decided) return approval;
    const lapse = approval.status === 'cancelled' ? 'was cancelled' : 'has expired';
    const fate = approval.decidedByName ? `was already ${approval.status} by ${approval.decidedByName}` : lapse;
    throw new InquestError('APPROVAL_CLOSED', `This request ${fate}.`);
  }

  @Every(3000)
  async expire(): Promise<void> {
    await this.db.sqlTransaction(async (tx) => {
      // Across workspaces: one sweep serves them all.
      const rows = await tx.query<{ workspaceId: string; runId: string }>(
        `UPDATE approvals SET status = CASE WHEN expires_at <= now() THEN 'expired' ELSE 'cancelled' END, decided_at = now()
         WHERE decided_at IS NULL AND ${LAPSED}
         RETURNING workspace_id AS "workspaceId", run_id AS "runId"`,
      );
      for (const { workspaceId, runId } of rows) await this.outbox.add(tx, 'resumeRun', workspaceId, { runId });
    });
  }

  private async privateOwners({ workspaceId }: Caller, rows: Row[]): Promise<Owners> {
    const owners = await this.db.query<{ diagnosticId: string; id: string; name: string }>(PRIVATE_OWNERS, [
      workspaceId,
      rows.map(({ diagnosticId }) => diagnosticId),
    ]);
    return new Map(owners.map(({ diagnosticId, ...owner }) => [diagnosticId, owner]));
  }

  private present(row: Row, caller: Caller, owners: Owners): Approval {
    const { id, diagnosticId, stepId, connectionName, tool, description, decidedByName, comment } = row;
    const { shown } = this.box.open<WriteRequest>(row.sealedRequest);
    return {
      id,
      diagnosticId,
      stepId,
      connectionName,
      tool,
      description,
      decidedByName,
      comment,
      privateTo: owners.get(diagnosticId) ?? null,
      arguments: can(caller, 'approvals:decide') ? shown : redactDeep(shown),
      status: row.status as Approval['status'],
      createdAt: iso(row.createdAt),
      expiresAt: iso(row.expiresAt),
      decidedAt: iso(row.decidedAt),
    };
  }
}
