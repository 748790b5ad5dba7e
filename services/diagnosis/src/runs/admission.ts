import { Injectable } from '@nestjs/common';
import { Database, takeTurn } from '@inquest/db';
import { Every, Outbox } from '@inquest/jobs';
import { Directory } from '@inquest/rpc';
import { Config, Log } from '@inquest/runtime';
import { chooseRuns, type Candidate } from './choose-runs';

/**
 * Gives the workers' free slots to waiting runs. Only runs that have a slot are queued in Redis, so that queue's order
 * does not matter.
 */
@Injectable()
export class Admission {
  private passes: Promise<void> = Promise.resolve();
  private due = false;

  constructor(
    private readonly db: Database,
    private readonly outbox: Outbox,
    private readonly directory: Directory,
    private readonly config: Config,
    private readonly log: Log,
  ) {}

  /**
   * Asks for an admission pass, after a run has been queued or has freed its slot. Requests that come together share
   * one pass.
   */
  requestPass(): void {
    if (this.due) return;
    this.due = true;
    this.passes = this.passes
      .then(() => {
        this.due = false;
        return this.admit();
      })
      .catch((err: unknown) => this.log.warn({ err }, 'Cannot admit runs'));
  }

  /**
   * The timer covers a process that died between a commit and its request for a pass, and the slots of a new replica.
   */
  @Every(1000)
  async admitForgotten(): Promise<void> {
    const waiting = await this.db.acrossWorkspaces.run.findFirst({
      where: { finishedAt: null, status: 'queued', admitted: false },
      select: { id: true },
    });
    if (waiting) this.requestPass();
  }

  private admit(): Promise<void> {
    const slots = Math.max(1, this.directory.count('diagnosis')) * this.config.env.INQUEST_RUNS_PER_WORKER;
    // Across workspaces: they all share the workers' slots.
    return this.db.sqlTransaction(async (tx) => {
      await takeTurn(tx, 'admission');
      const runs = await tx.prepared.query<Candidate & { trace: string | null }>(
        `SELECT id, workspace_id AS "workspaceId", priority, admitted, trace_parent AS trace FROM (
           SELECT *, row_number() OVER (PARTITION BY workspace_id, priority, admitted ORDER BY id) AS place
           FROM runs WHERE finished_at IS NULL AND (admitted OR status = 'queued')) open
         WHERE admitted OR place <= $1`,
        [slots],
      );
      const chosen = chooseRuns(runs, slots);
      if (!chosen.length) return;
      const admitted = await tx.query<{ runId: string; admission: number; workspaceId: string }>(
        `UPDATE runs SET admitted = true, admissions = admissions + 1 WHERE id = ANY($1) AND finished_at IS NULL
         RETURNING id AS "runId", admissions AS admission, workspace_id AS "workspaceId"`,
        [chosen.map(({ id }) => id)],
      );
      const traces = new Map(runs.map(({ id, trace }) => [id, trace]));
      for (const workspaceId of new Set(admitted.map((run) => run.workspaceId))) {
        const payloads = admitted
          .filter((run) => run.workspaceId === workspaceId)
          .map(({ runId, admission }) => ({ runId, admission }));
        const traceParents = payloads.map(({ runId }) => traces.get(runId) ?? null);
        await this.outbox.addMany(tx, 'advanceRun', workspaceId, payloads, 0, traceParents);
      }
    });
  }
}
