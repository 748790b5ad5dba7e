import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { deleteExpired, Every, forEachExpired, RETENTION_PAUSE_MS, type Expiry } from '@inquest/jobs';
import { Lifecycle } from './lifecycle';

const DIAGNOSTICS: Expiry = {
  table: 'diagnostics',
  where: `old.deleted_at IS NULL AND old.settled
    AND NOT EXISTS (SELECT FROM runs WHERE diagnostic_id = old.id AND coalesce(finished_at, 'infinity') >= cutoff.time)
    AND NOT EXISTS (SELECT FROM v_reviewed_cases WHERE diagnostic_id = old.id)
    AND NOT EXISTS (SELECT FROM v_incidents WHERE id = old.incident_id AND merged_into_id IS NULL AND status <> 'resolved')`,
  // Deleting one diagnostic queues five jobs, which share their queues with live work.
  batch: 10,
};

/**
 * A deleted diagnostic's row is kept for a day, to answer a repeated request. If it still has runs, it has not been
 * purged yet.
 */
const TOMBSTONES: Expiry = {
  table: 'diagnostics',
  where: `old.deleted_at < now() - interval '1 day' AND NOT EXISTS (SELECT FROM runs WHERE diagnostic_id = old.id)`,
};

const UPLOADS: Expiry = {
  table: 'snapshots',
  key: 'diagnostic_id',
  where: 'NOT EXISTS (SELECT FROM diagnostics WHERE id = old.diagnostic_id AND NOT settled)',
  batch: 20,
};

const BACKTESTS: Expiry = {
  table: 'backtests',
  where: 'NOT EXISTS (SELECT FROM backtest_outages WHERE backtest_id = old.id)',
};

/** The budget is worked out from this month's rows. */
const USAGE: Expiry = { table: 'model_usage', where: `old.created_at < date_trunc('month', now(), 'UTC')` };

@Injectable()
export class Retention {
  constructor(
    private readonly db: Database,
    private readonly lifecycle: Lifecycle,
  ) {}

  @Every(RETENTION_PAUSE_MS)
  async expire(signal: AbortSignal): Promise<void> {
    await forEachExpired(this.db, 'diagnostics', DIAGNOSTICS, signal, ({ workspaceId, take }) =>
      this.db.transaction(async (tx) => {
        const expired = await tx.prisma.diagnostic.findMany({
          where: { workspaceId, id: { in: await take(tx) } },
          omit: { analysis: true },
        });
        for (const diagnostic of expired) await this.lifecycle.remove(tx, diagnostic);
      }),
    );
    await deleteExpired(this.db, 'diagnostics', TOMBSTONES, signal);
    await deleteExpired(this.db, 'diagnostics', BACKTESTS, signal);
    await deleteExpired(this.db, 'referenceData', UPLOADS, signal);
    await deleteExpired(this.db, 'modelUsage', USAGE, signal);
  }
}
