import { Injectable } from '@nestjs/common';
import { can, found, InquestError, lacking, type Backtest, type Input, type Output } from '@inquest/contracts';
import { Database, newestFirst, newId, olderThan, takeTurn, toPage } from '@inquest/db';
import { Outbox } from '@inquest/jobs';
import { Handles, Rpc, type CallContext } from '@inquest/rpc';
import { Lifecycle } from '../diagnostics/lifecycle';
import { rangeOf } from './range';
import { readOutages, withCounts } from './reading';

const UNDER_WAY = `SELECT id FROM backtests WHERE workspace_id = $1 AND status = 'finding'
  UNION ALL
  SELECT backtest_id FROM runs JOIN backtest_outages USING (workspace_id, diagnostic_id)
  WHERE workspace_id = $1 AND finished_at IS NULL AND priority = 'backtest' LIMIT 1`;

const LOCK_UNFINISHED = `SELECT d.id FROM diagnostics d JOIN backtest_outages o ON o.diagnostic_id = d.id
  WHERE o.workspace_id = $1 AND o.backtest_id = $2 AND d.finished_at IS NULL ORDER BY d.id FOR UPDATE OF d`;

@Injectable()
export class BacktestsService {
  constructor(
    private readonly db: Database,
    private readonly outbox: Outbox,
    private readonly rpc: Rpc,
    private readonly lifecycle: Lifecycle,
  ) {}

  @Handles('startBacktest')
  async start(input: Input<'startBacktest'>, { caller }: CallContext): Promise<Output<'startBacktest'>> {
    if (!can(caller, 'alerts:read')) throw lacking('alerts:read');
    const { workspaceId } = caller;
    const data = { id: newId(), workspaceId, ...rangeOf(input, Date.now()) };
    await this.db.transaction(async (tx) => {
      await takeTurn(tx, 'backtest', workspaceId);
      const [other] = await tx.query<{ id: string }>(UNDER_WAY, [workspaceId]);
      if (other) {
        const message = 'Another backtest is under way in this workspace. Wait for it, or cancel it.';
        throw new InquestError('BACKTEST_IN_PROGRESS', message, { backtestId: other.id });
      }
      await tx.prisma.backtest.create({ data });
      await this.outbox.add(tx, 'findOutages', workspaceId, { backtestId: data.id });
    });
    return { id: data.id };
  }

  @Handles('listBacktests')
  async list({ limit, cursor }: Input<'listBacktests'>, { caller }: CallContext): Promise<Output<'listBacktests'>> {
    const rows = await this.db.prisma.backtest.findMany({
      where: { workspaceId: caller.workspaceId, ...olderThan(cursor) },
      ...newestFirst(limit),
    });
    return toPage(await withCounts(this.db, rows), limit, (backtest) => backtest);
  }

  @Handles('getBacktest')
  async get({ id }: Input<'getBacktest'>, { caller: { workspaceId } }: CallContext): Promise<Backtest> {
    const [backtest] = await withCounts(
      this.db,
      await this.db.prisma.backtest.findMany({ where: { workspaceId, id } }),
    );
    return found(backtest, 'backtest');
  }

  @Handles('listBacktestOutages')
  async outages(
    { id, only, limit, cursor }: Input<'listBacktestOutages'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'listBacktestOutages'>> {
    found(await this.db.prisma.backtest.findFirst({ where: { workspaceId, id } }), 'backtest');
    const rows = await readOutages(this.db, workspaceId, { backtestId: id, only, cursor, limit: limit + 1 });
    return toPage(rows, limit, (outage) => outage);
  }

  @Handles('cancelBacktest')
  async cancel({ id }: Input<'cancelBacktest'>, context: CallContext): Promise<Backtest> {
    const { workspaceId } = context.caller;
    await this.db.transaction(async (tx) => {
      // Admission also locks several runs at once, so the two must not run at the same time.
      await takeTurn(tx, 'admission');
      const [backtest] = await tx.query<{ status: string }>(
        'SELECT status FROM backtests WHERE workspace_id = $1 AND id = $2 FOR UPDATE',
        [workspaceId, id],
      );
      const { status } = found(backtest, 'backtest');
      const ids = (await tx.query<{ id: string }>(LOCK_UNFINISHED, [workspaceId, id])).map((row) => row.id);
      if (status !== 'finding' && !ids.length) return;
      const unfinished = await tx.prisma.diagnostic.findMany({
        where: { workspaceId, id: { in: ids } },
        omit: { analysis: true },
      });
      for (const diagnostic of unfinished) await this.lifecycle.stop(tx, diagnostic);
      await tx.prisma.backtest.updateMany({ where: { workspaceId, id }, data: { status: 'cancelled' } });
    });
    return this.get({ id }, context);
  }

  @Handles('markBacktestOutage')
  async mark(
    { id, mark }: Input<'markBacktestOutage'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'markBacktestOutage'>> {
    const read = async (): Promise<Output<'markBacktestOutage'>> =>
      found((await readOutages(this.db, workspaceId, { id }))[0], 'outage');
    if ((await read()).status !== 'succeeded')
      throw new InquestError('CONFLICT', 'Only an outage whose diagnosis succeeded has a verdict to mark.');
    await this.db.prisma.backtestOutage.updateMany({ where: { workspaceId, id }, data: { mark } });
    return read();
  }

  @Handles('keepBacktestCases')
  async keep({ id }: Input<'keepBacktestCases'>, context: CallContext): Promise<Output<'keepBacktestCases'>> {
    const { caller, signal } = context;
    await this.get({ id }, context);
    const outages = await readOutages(this.db, caller.workspaceId, { backtestId: id, only: 'keepable' });
    const refused: string[] = [];
    for (const { diagnosticId, title } of outages) {
      await this.rpc
        .call('reviewCase', { id: diagnosticId, confirmed: true }, caller, { signal })
        .catch((error: unknown) => {
          if (!(error instanceof InquestError) || error.code !== 'CONFLICT') throw error;
          refused.push(`${title}: ${error.message}`);
        });
    }
    return { kept: outages.length - refused.length, refused };
  }
}
