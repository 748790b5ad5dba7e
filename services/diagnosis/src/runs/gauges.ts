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
  wait(): Promise<GaugeValue[]> {
    // Across workspaces: gauges describe the whole installation.
    return this.db.query(
      `SELECT coalesce(extract(epoch FROM now() - min(created_at)), 0)::float8 AS value
       FROM runs WHERE finished_at IS NULL AND status = 'queued' AND started_at IS NULL AND priority <> 'backtest'`,
    );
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
