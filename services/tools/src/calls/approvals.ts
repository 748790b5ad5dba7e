import { Injectable } from '@nestjs/common';
import type { Input, ToolOutcome } from '@inquest/contracts';
import { Database, iso, type Approval } from '@inquest/db';
import { hideSecrets, redact, redactDeep, scrubError } from '@inquest/redaction';
import { SecretBox } from '@inquest/runtime';
import { CallLog } from './call-log';
import { NO_PROVENANCE } from './outcome';
import { secretsIn, type Connection } from '../connections/connection';
import type { Arguments, OfferedTool } from '../tool/offered-tool';
import { APPROVAL_MS, targetOf, type WriteRequest } from '../approvals/request';

export type Decision =
  { waiting: ToolOutcome } | { denied: string } | { approvedByName: string; request: WriteRequest };

function waitingFor({ id, expiresAt }: Approval): ToolOutcome {
  return {
    ...NO_PROVENANCE,
    status: 'needs_approval',
    auditId: id,
    approvalId: id,
    expiresAt: iso(expiresAt),
    durationMs: 0,
  };
}

/** Requests approval for a write, and reads the decision. */
@Injectable()
export class Approvals {
  constructor(
    private readonly db: Database,
    private readonly box: SecretBox,
    private readonly callLog: CallLog,
  ) {}

  /** Pauses the call and asks for approval. Resolves to null if another replica has taken the step over. */
  request(
    { diagnosticId, runId, stepId }: Input<'callTool'>,
    connection: Connection,
    auditId: string,
    tool: OfferedTool,
    args: Arguments,
  ): Promise<ToolOutcome | null> {
    const secrets = secretsIn(connection.access);
    // Only known secrets are hidden from the approver. With pattern redaction, a model could hide a command behind
    // `password=`.
    const request: WriteRequest = {
      arguments: args,
      shown: hideSecrets(args, secrets),
      target: targetOf(connection, tool.name),
    };
    const data = {
      id: auditId,
      workspaceId: connection.workspaceId,
      diagnosticId,
      runId,
      stepId,
      connectionName: connection.name,
      tool: tool.name,
      description: redact(tool.description, secrets),
      sealedRequest: this.box.seal(request),
      expiresAt: new Date(Date.now() + APPROVAL_MS),
    };
    return this.db.transaction(async (tx) =>
      (await this.callLog.pause(tx, auditId, redactDeep(args, secrets)))
        ? waitingFor(await tx.prisma.approval.create({ data }))
        : null,
    );
  }

  async decisionOn(workspaceId: string, id: string): Promise<Decision | null> {
    const approval = await this.db.prisma.approval.findFirst({ where: { workspaceId, id } });
    if (!approval) return null;
    const { status, decidedByName, decidedAt, comment } = approval;
    if (status === 'pending') return { waiting: waitingFor(approval) };
    if (status === 'refused')
      return { denied: scrubError(`Not run: refused by ${decidedByName}${comment ? `: ${comment}` : '.'}`) };
    if (status === 'cancelled') return { denied: 'Not run: the diagnosis was stopped.' };
    if (status === 'expired') return { denied: 'Not run: nobody approved it in time.' };
    if (!decidedAt || decidedByName === null) throw new Error(`The approval ${id} does not say who gave it, or when.`);
    if (Date.now() - decidedAt.getTime() > APPROVAL_MS)
      return { denied: 'Not run: the approval expired before it was used.' };
    return { approvedByName: decidedByName, request: this.box.open<WriteRequest>(approval.sealedRequest) };
  }
}
