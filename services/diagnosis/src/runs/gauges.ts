import { Injectable } from '@nestjs/common';
import { Database, recentByStatus, recentId } from '@inquest/db';
import { Measures, type GaugeValue } from '@inquest/runtime';
import { NOT_OF_A_BACKTEST } from './outage-verdict';

@Injectable()
export class Gauges {
  constructor(private readonly db: Database) {}

  @Measures({
    name: 'inquest_run_wait_seconds',
    help: 'The age of the oldest diagnosis or reply that has not started.',
  })
  async wait(): Promise<GaugeValue[]> {
    const { _min: oldest } = await this.db.acrossWorkspaces.run.aggregate({
      where: { finishedAt: null, status: 'queued', startedAt: null, priority: { not: 'backtest' } },
      _min: { createdAt: true },
    });
    return [{ value: oldest.createdAt ? (Date.now() - oldest.createdAt.getTime()) / 1000 : 0 }];
  }

  @Measures({ name: 'inquest_recent_diagnoses', help: 'Diagnoses of the last 15 minutes.', labelNames: ['status'] })
  diagnoses(): Promise<GaugeValue[]> {
    // Across workspaces: gauges describe the whole installation.
    return this.db.query<{ status: string; value: number }>(
      `SELECT status, count(*)::int AS value FROM v_diagnostics d WHERE id > $1 AND ${NOT_OF_A_BACKTEST} GROUP BY status`,
      [recentId()],
    );
  }

  @Measures({ name: 'inquest_recent_model_calls', help: 'Model calls of the last 15 minutes.', labelNames: ['status'] })
  modelCalls(): Promise<GaugeValue[]> {
    return recentByStatus(this.db, 'model_usage');
  }
}
