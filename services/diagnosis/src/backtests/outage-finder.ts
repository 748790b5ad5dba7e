import { Injectable } from '@nestjs/common';
import { getOrThrow, itemAt } from '@inquest/analysis';
import { InquestError, type PastOutage, type Payload } from '@inquest/contracts';
import { Database, insertRow, newId, type Agent, type Prisma, type SqlTransaction } from '@inquest/db';
import { GivesUp, GiveUp, RetryLater, Works, type GiveUpContext, type JobContext } from '@inquest/jobs';
import { scrubError } from '@inquest/redaction';
import { Rpc, workspaceCaller } from '@inquest/rpc';
import { Config } from '@inquest/runtime';
import { AgentsService } from '../agents/agents.service';
import { Starter } from '../diagnostics/starter';
import { askedOfAlert } from '../subject/request';
import { isRefreshing } from '../system/survey-state';

/** Grouping follows the model of the system, which is first read just after a connection is added. */
const MODEL_WAIT_MS = 60_000;

const LOCK_IF_FINDING = `SELECT id FROM backtests WHERE workspace_id = $1 AND id = $2 AND status = 'finding' FOR UPDATE`;

/** An outage is the same in two backtests if the same alert began it. A new connection may move its start a little. */
const PREVIOUS = `SELECT id FROM backtest_outages
  WHERE workspace_id = $1 AND backtest_id < $2 AND conclusion IS NOT NULL AND alerts -> 0 ->> 'name' = $4
    AND starts_at BETWEEN $3::timestamptz - interval '1 minute' AND $3::timestamptz + interval '1 minute'
    AND (alerts -> 0 -> 'labels' <@ $5::jsonb OR alerts -> 0 -> 'labels' @> $5::jsonb)
  ORDER BY backtest_id DESC, abs(extract(epoch FROM starts_at - $3::timestamptz)) LIMIT 1`;

/**
 * Finds a backtest's outages, and queues a diagnosis of each. Those are ordinary runs, which resume after a restart.
 */
@Injectable()
export class OutageFinder {
  constructor(
    private readonly db: Database,
    private readonly config: Config,
    private readonly rpc: Rpc,
    private readonly agents: AgentsService,
    private readonly starter: Starter,
  ) {}

  @Works('findOutages')
  async find({ backtestId }: Payload<'findOutages'>, { workspaceId, signal }: JobContext): Promise<void> {
    const backtest = await this.db.prisma.backtest.findFirst({
      where: { workspaceId, id: backtestId, status: 'finding' },
    });
    if (!backtest) return;
    const mayWait =
      this.config.env.INQUEST_SYSTEM_REFRESH_MINUTES > 0 && Date.now() - backtest.createdAt.getTime() < MODEL_WAIT_MS;
    if (mayWait && (await isRefreshing(this.db, workspaceId)))
      throw new RetryLater('The model of the system is being refreshed.', 500);
    const range = { from: backtest.from.toISOString(), to: backtest.to.toISOString() };
    const { outages, leftOut, reason, errors } = await this.rpc
      .call('findPastOutages', range, workspaceCaller(workspaceId), { signal })
      .catch((error: unknown) => {
        if (!(error instanceof InquestError) || signal.aborted) throw error;
        throw error.code === 'UNAVAILABLE' ? new RetryLater(error.message, 2000) : new GiveUp(error.message);
      });
    const agents = new Map<string | null, Agent>();
    for (const id of new Set(outages.map(({ known }) => known.agentId)))
      agents.set(id, await this.agents.orDefault(workspaceId, id));
    const failed = !outages.length && errors.length > 0;

    await this.db.sqlTransaction(async (tx) => {
      if (!(await tx.query(LOCK_IF_FINDING, [workspaceId, backtestId])).length) return;
      // Runs start in the order of their ids, but lists show the highest id first. These ids are reversed, so that the
      // newest outage comes first in both.
      const ids = outages.map(() => newId()).reverse();
      for (const [at, outage] of outages.entries()) {
        const row = { id: itemAt(ids, at), workspaceId, backtestId };
        await this.queue(tx, row, outage, getOrThrow(agents, outage.known.agentId));
      }
      await tx.query(
        'UPDATE backtests SET status = $2, reason = $3, errors = $4, left_out = $5 WHERE id = $1 AND workspace_id = $6',
        [backtestId, failed ? 'failed' : 'found', failed ? 'failed' : reason, errors, leftOut, workspaceId],
      );
    });
  }

  @GivesUp('findOutages')
  async fail({ backtestId }: Payload<'findOutages'>, { workspaceId, reason }: GiveUpContext): Promise<void> {
    await this.db.prisma.backtest.updateMany({
      where: { workspaceId, id: backtestId, status: 'finding' },
      data: { status: 'failed', reason: 'failed', errors: [scrubError(reason)] },
    });
  }

  private async queue(
    tx: SqlTransaction,
    row: { id: string; workspaceId: string; backtestId: string },
    { known, ...outage }: PastOutage,
    agent: Agent,
  ): Promise<void> {
    const knownAt = new Date(known.at);
    const diagnosticId = await this.starter.startIn(tx, workspaceCaller(row.workspaceId), {
      asked: { ...askedOfAlert(known.alert, known.relatedAlerts, knownAt), to: knownAt },
      agent,
      priority: 'backtest',
      useModel: false,
    });
    if (!diagnosticId) throw new Error('The diagnosis of an outage was not stored.');
    const { name, labels } = outage.alerts[0] ?? known.alert;
    const [previous] = await tx.query<{ id: string }>(PREVIOUS, [
      row.workspaceId,
      row.backtestId,
      outage.startsAt,
      name,
      JSON.stringify(labels),
    ]);
    await insertRow<Prisma.BacktestOutageCreateManyInput>(tx.prepared, 'backtest_outages', {
      ...row,
      ...outage,
      alerts: outage.alerts as Prisma.InputJsonArray,
      diagnosticId,
      previousId: previous?.id ?? null,
    });
  }
}
