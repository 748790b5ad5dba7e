import { Injectable } from '@nestjs/common';
import { InquestError, type AlertHistory, type Input, type NoOutagesReason, type Output } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { groupPastAlerts } from '@inquest/grouping';
import { Handles, Rpc, type CallContext } from '@inquest/rpc';
import { ALERT_COLUMNS, toAlert, type AlertRow } from '../alerts/alert-rows';
import { loadSettings } from '../incidents/settings';
import { readSystemMap } from '../incidents/system-maps';
import { outageOf, limitOutages } from './outage';
import { combine, fromFiring, pastAlert, type PastAlert } from './past-alert';

const MAX_OUTAGES = 500;
const MAX_RECEIVED = 50_000;

function reasonFor(histories: AlertHistory[], alertCount: number): NoOutagesReason {
  if (alertCount) return 'nothing_to_diagnose';
  if (!histories.length) return 'no_connection';
  if (histories.some(({ holds }) => holds === 'alerting')) return 'nothing_fired';
  return histories.some(({ holds }) => holds === 'metrics') ? 'no_alerts_series' : 'no_history';
}

/** Finds the outages of a past period, for a backtest. */
@Injectable()
export class HistoryService {
  constructor(
    private readonly db: Database,
    private readonly rpc: Rpc,
  ) {}

  @Handles('findPastOutages')
  async find(range: Input<'findPastOutages'>, { caller, signal }: CallContext): Promise<Output<'findPastOutages'>> {
    const { workspaceId } = caller;
    const received = await this.received(workspaceId, range);
    const { histories, errors } = await this.rpc.call('readPastAlerts', range, caller, { signal });
    const recorded = histories.map(({ firings, connectionName }) =>
      firings.map((firing) => fromFiring(firing, connectionName)),
    );
    const alerts = combine(recorded, received);
    const settings = await loadSettings(this.db, workspaceId);
    const system = await readSystemMap(this.db, workspaceId);
    const group = (some: PastAlert[]): PastAlert[][] => groupPastAlerts(some, { system, groupBy: settings.groupBy });
    const outages = group(alerts).flatMap((members) => outageOf(members, settings, group, Date.now()) ?? []);
    return {
      outages: limitOutages(outages, MAX_OUTAGES),
      leftOut: Math.max(0, outages.length - MAX_OUTAGES),
      reason: outages.length ? null : reasonFor(histories, alerts.length),
      errors,
    };
  }

  private async received(workspaceId: string, { from, to }: Input<'findPastOutages'>): Promise<PastAlert[]> {
    const rows = await this.db.query<AlertRow & { episodeAt: Date }>(
      `SELECT ${ALERT_COLUMNS}, episode_at AS "episodeAt" FROM alerts
       WHERE workspace_id = $1 AND episode_at BETWEEN $2 AND $3 LIMIT ${MAX_RECEIVED + 1}`,
      [workspaceId, from, to],
    );
    if (rows.length > MAX_RECEIVED)
      throw new InquestError(
        'INVALID_INPUT',
        `More than ${MAX_RECEIVED} alerts were received. Choose a shorter range.`,
      );
    return rows.map((row) => {
      const startedAt = row.episodeAt.getTime();
      const end = row.state === 'firing' ? Infinity : (row.endsAt ?? row.seenAt).getTime();
      const endedAt = end > Date.parse(to) ? null : Math.max(end, startedAt);
      return pastAlert(toAlert(row), startedAt, endedAt);
    });
  }
}
