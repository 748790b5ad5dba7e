import { Injectable } from '@nestjs/common';
import type { Input, Output } from '@inquest/contracts';
import { Database, idAt } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { NOT_OF_A_BACKTEST } from '../runs/outage-verdict';

type Overview = Output<'getOverview'>;
type Sums = Overview['counts'] & Overview['timeToVerdict'] & { day: string | null };

const RECENT = `diagnostics d WHERE d.workspace_id = $1 AND (d.shared OR d.owner_id = $2) AND d.deleted_at IS NULL AND NOT d.from_snapshot
  AND ${NOT_OF_A_BACKTEST} AND d.id > $4 AND d.created_at >= (current_date - ($3::int - 1))::timestamptz`;

@Injectable()
export class OverviewService {
  constructor(private readonly db: Database) {}

  @Handles('getOverview')
  async overview({ days }: Input<'getOverview'>, { caller }: CallContext): Promise<Overview> {
    // The id is what lets an index skip the older rows.
    const values = [caller.workspaceId, caller.userId, days, idAt(Date.now() - (days + 1) * 86_400_000)];
    const [[total, ...byDay], withoutRunbook] = await Promise.all([
      this.db.query<Sums>(
        `SELECT day::text, count(*)::int AS all, count(*) FILTER (WHERE status = 'failed')::int AS failed,
                count(*) FILTER (WHERE status = 'succeeded' AND verdict = 'root_cause')::int AS "rootCause",
                count(*) FILTER (WHERE status = 'succeeded' AND verdict = 'inconclusive')::int AS inconclusive,
                count(*) FILTER (WHERE NOT corrected)::int AS confirmed, count(*) FILTER (WHERE corrected)::int AS corrected,
                percentile_disc(0.5) WITHIN GROUP (ORDER BY ms) AS "medianMs", percentile_disc(0.95) WITHIN GROUP (ORDER BY ms) AS "p95Ms"
         FROM (SELECT id, created_at::date AS day, status, verdict,
                      CASE WHEN status <> 'failed' THEN round(date_part('epoch', verdict_at - created_at) * 1000) END AS ms FROM ${RECENT}) recent
         LEFT JOIN v_case_reviews r ON r.diagnostic_id = id AND r.workspace_id = $1
         GROUP BY ROLLUP (day) ORDER BY day NULLS FIRST`,
        values,
      ),
      this.db.query<Overview['withoutRunbook'][number]>(
        `SELECT labels->>'alertname' AS name, count(*)::int AS count, max(id) AS "diagnosticId"
         FROM ${RECENT} AND plan_origin IS NOT NULL AND labels ? 'alertname'
         GROUP BY 1 HAVING max(id) = max(id) FILTER (WHERE plan_origin = 'generic') ORDER BY 2 DESC, 1 LIMIT 10`,
        values,
      ),
    ]);
    if (!total) throw new Error('ROLLUP gave no row of totals.');
    const { day: _day, medianMs, p95Ms, ...counts } = total;
    return {
      counts,
      timeToVerdict: { medianMs, p95Ms },
      byDay: byDay.flatMap(({ day, all, medianMs }) => (day ? [{ day, count: all, medianMs }] : [])),
      withoutRunbook,
    };
  }
}
