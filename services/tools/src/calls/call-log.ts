import { Injectable } from '@nestjs/common';
import DataLoader from 'dataloader';
import type { Caller, Input, ToolOutcome } from '@inquest/contracts';
import { Database, newId, type Sql } from '@inquest/db';
import { toStorable } from '@inquest/redaction';
import { Directory } from '@inquest/rpc';
import type { Connection } from '../connections/connection';
import type { Arguments } from '../tool/offered-tool';
import { CALL_DEADLINE_MS } from '../tool/deadline';
import type { Ending } from './outcome';

export interface Entry {
  id: string;
  workspaceId: string;
  status: string;
  holder: string | null;
  approvedByName: string | null;
  outcome: ToolOutcome | null;
  startedAt: Date;
}

type Step = Pick<Input<'callTool'>, 'diagnosticId' | 'stepId' | 'tool' | 'connectionId'>;

/** The first values of a new row of `tool_audits`. */
type Start = Record<string, unknown> & { id: string };

/**
 * Records tool calls in `tool_audits`, so that each step's call happens once. Every change is one conditional
 * statement.
 */
@Injectable()
export class CallLog {
  /** A plan's calls begin together, and share one commit. */
  private readonly starts = new DataLoader((rows: readonly Start[]) => this.insert(rows), {
    cache: false,
    maxBatchSize: 100,
  });

  constructor(
    private readonly db: Database,
    private readonly directory: Directory,
  ) {}

  private get replicaId(): string {
    const [own] = this.directory.candidates('tools');
    if (!own) throw new Error('The tools service is not listening yet.');
    return own.id;
  }

  /** Records that a call has started. Resolves to the new row's id, or to null if the step already has a row. */
  start(step: Step, args: Arguments, connection: Connection | undefined, caller: Caller): Promise<string | null> {
    return this.starts.load({
      id: newId(),
      workspace_id: caller.workspaceId,
      diagnostic_id: step.diagnosticId,
      step_id: step.stepId,
      connection_id: connection?.id,
      connection_name: connection?.name,
      tool: toStorable(step.tool),
      arguments: args,
      user_id: caller.userId,
    });
  }

  /** Inserts the rows in a fixed order, so that two replicas that are asked for the same steps cannot deadlock. */
  private async insert(rows: readonly Start[]): Promise<(string | null)[]> {
    const inserted = await this.db.prepared.query<{ id: string }>(
      `INSERT INTO tool_audits (id, workspace_id, diagnostic_id, step_id, connection_id, connection_name, tool, arguments, user_id, holder, status)
       SELECT id, workspace_id, diagnostic_id, step_id, connection_id, connection_name, tool, arguments, user_id, $2, 'started'
       FROM jsonb_populate_recordset(NULL::tool_audits, $1) ORDER BY diagnostic_id, step_id
       ON CONFLICT DO NOTHING RETURNING id`,
      [JSON.stringify(rows), this.replicaId],
    );
    const ids = new Set(inserted.map(({ id }) => id));
    return rows.map(({ id }) => (ids.has(id) ? id : null));
  }

  async read({ diagnosticId, stepId }: Step, { workspaceId }: Caller): Promise<Entry> {
    const entry = await this.db.prisma.toolAudit.findFirst({
      where: { workspaceId, diagnosticId, stepId },
      select: {
        id: true,
        workspaceId: true,
        status: true,
        holder: true,
        approvedByName: true,
        outcome: true,
        startedAt: true,
      },
    });
    if (!entry) throw new Error(`The step ${stepId} has no record of its call.`);
    return { ...entry, outcome: entry.outcome as ToolOutcome | null };
  }

  /**
   * Whether the replica that held a step is gone. Call this only for a step that this process is not running itself.
   */
  async isAbandoned({ holder, startedAt }: Entry): Promise<boolean> {
    if (!holder || holder === this.replicaId || Date.now() - startedAt.getTime() > CALL_DEADLINE_MS + 30_000)
      return true;
    if (this.directory.isAlive(holder)) return false;
    // The holder may have started after this replica last read the list of replicas.
    await this.directory.refresh();
    return !this.directory.isAlive(holder);
  }

  /**
   * Takes over a step that is abandoned or waiting. Passing `approver` uses up that person's approval. Only one caller
   * wins.
   */
  async take({ id, workspaceId, status, holder, approvedByName }: Entry, approver = approvedByName): Promise<boolean> {
    const { count } = await this.db.prisma.toolAudit.updateMany({
      where: { workspaceId, id, status, holder },
      data: { status: 'started', holder: this.replicaId, approvedByName: approver, startedAt: new Date() },
    });
    return count > 0;
  }

  async pause(tx: Sql, id: string, args: Arguments): Promise<boolean> {
    // Across workspaces: the id is one that `start` or `read` gave for the caller's workspace.
    const rows = await tx.query(
      `UPDATE tool_audits SET status = 'needs_approval', holder = NULL, arguments = $3::jsonb
       WHERE id = $1 AND status = 'started' AND holder = $2 RETURNING id`,
      [id, this.replicaId, JSON.stringify(args)],
    );
    return rows.length > 0;
  }

  /**
   * Stores a call's outcome. It stores nothing, and resolves to false, if the step has left the state `from` or been
   * taken over.
   */
  async finish({ status, outcome, result }: Ending, from: 'started' | 'needs_approval'): Promise<boolean> {
    // Across workspaces: the id is one that `start` or `read` gave for the caller's workspace.
    const rows = await this.db.prepared.query(
      `WITH audit AS (
         UPDATE tool_audits SET status = $3, outcome = $4, error = $5, duration_ms = $6, holder = NULL
         WHERE id = $1 AND status = $10 AND coalesce(holder, $2) = $2 RETURNING workspace_id, diagnostic_id
       ), result AS (
         INSERT INTO tool_results (id, workspace_id, diagnostic_id, text, telemetry)
         SELECT $7, workspace_id, diagnostic_id, $8, $9 FROM audit WHERE $7::text IS NOT NULL
       )
       SELECT 1 FROM audit`,
      [
        outcome.auditId,
        this.replicaId,
        status,
        JSON.stringify(outcome),
        'error' in outcome ? outcome.error : null,
        outcome.durationMs,
        result?.id,
        result?.text,
        result?.telemetry,
        from,
      ],
    );
    return rows.length > 0;
  }
}
