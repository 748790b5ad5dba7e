import type { Backtest, BacktestOutage } from '@inquest/contracts';
import { iso, type Backtest as BacktestRow, type Sql } from '@inquest/db';
import { reasonOf } from './reasons';

/**
 * A confirmation or correction on the diagnosis's own page says more than a mark on the backtest, so it takes
 * precedence.
 */
const review = (outage: string): string => `LATERAL (
  SELECT CASE bool_or(corrected) WHEN true THEN 'wrong' WHEN false THEN 'right' END AS mark
  FROM v_case_reviews WHERE diagnostic_id = ANY (${outage}.same_as || ${outage}.diagnostic_id))`;

const OUTAGES = `(
  SELECT o.id, o.workspace_id, o.backtest_id, o.starts_at AS "startsAt", o.ends_at AS "endsAt", d."to" AS "knownAt", d.title,
    o.alerts, o.alert_count AS "alertCount", d.id AS "diagnosticId", d.status, d.partial, d.headline, o.suspects,
    CASE WHEN d.finished_at IS NOT NULL AND d.status <> 'cancelled' THEN coalesce(d.verdict, 'inconclusive') END AS verdict,
    coalesce(o.mark, reviewed.mark) AS mark, reviewed.mark IS NOT NULL AS kept,
    coalesce(o.conclusion <> p.conclusion, false) AS changed,
    CASE WHEN pd.id IS NOT NULL THEN json_build_object(
      'diagnosticId', pd.id, 'headline', pd.headline, 'mark', coalesce(p.mark, earlier.mark)) END AS previous
  FROM backtest_outages o
  JOIN diagnostics d ON d.id = o.diagnostic_id AND d.deleted_at IS NULL AND d."to" IS NOT NULL
  LEFT JOIN backtest_outages p ON p.id = o.previous_id
  LEFT JOIN diagnostics pd ON pd.id = p.diagnostic_id AND pd.deleted_at IS NULL,
  ${review('o')} reviewed, ${review('p')} earlier
  WHERE NOT o.folded) outage`;

/** Conditions on an outage, by name. */
const IS = {
  open: `status IN ('queued', 'running')`,
  done: `status IN ('succeeded', 'failed')`,
  rootCause: `status = 'succeeded' AND verdict = 'root_cause'`,
  inconclusive: `status = 'succeeded' AND verdict = 'inconclusive'`,
  failed: `status = 'failed'`,
  right: `mark = 'right'`,
  wrong: `mark = 'wrong'`,
  unmarked: `status = 'succeeded' AND mark IS NULL`,
  compared: `status = 'succeeded' AND previous IS NOT NULL`,
  changed: 'changed',
  keepable: `mark = 'right' AND verdict = 'root_cause' AND NOT kept`,
} as const;
type Condition = keyof typeof IS;

const COUNTS = Object.entries(IS).map(([name, condition]) => `count(*) FILTER (WHERE ${condition})::int AS "${name}"`);

type OutageRow = Omit<BacktestOutage, 'startsAt' | 'endsAt' | 'knownAt'> & {
  workspace_id: string;
  backtest_id: string;
  startsAt: Date;
  endsAt: Date | null;
  knownAt: Date;
};

export interface OutageFilter {
  id?: string;
  backtestId?: string;
  only?: Condition;
  cursor?: string;
  limit?: number;
}

export async function readOutages(sql: Sql, workspaceId: string, filter: OutageFilter): Promise<BacktestOutage[]> {
  const { id, backtestId, only, cursor, limit } = filter;
  const rows = await sql.query<OutageRow>(
    `SELECT * FROM ${OUTAGES} WHERE workspace_id = $1 AND ($2::text IS NULL OR id = $2) AND ($3::text IS NULL OR backtest_id = $3)
       AND ($4::text IS NULL OR id < $4) AND ${only ? IS[only] : 'true'} ORDER BY id DESC LIMIT $5`,
    [workspaceId, id, backtestId, cursor, limit],
  );
  return rows.map(({ workspace_id: _workspace, backtest_id: _backtest, ...row }) => ({
    ...row,
    startsAt: iso(row.startsAt),
    endsAt: iso(row.endsAt),
    knownAt: iso(row.knownAt),
  }));
}

/** The backtests with their progress and score. */
export async function withCounts(sql: Sql, rows: BacktestRow[]): Promise<Backtest[]> {
  // Unchecked SQL: it has a count for each condition in `IS`.
  const counted = await sql.query<Record<Condition | 'outages', number> & { id: string }>(
    `SELECT b.id, counts.* FROM unnest($1::text[]) b (id),
       LATERAL (SELECT count(*)::int AS outages, ${COUNTS.join(', ')} FROM ${OUTAGES} WHERE backtest_id = b.id) counts`,
    [rows.map(({ id }) => id)],
  );
  return rows.flatMap((row) =>
    counted
      .filter(({ id }) => id === row.id)
      .map(({ id, open, unmarked: _unmarked, ...counts }) => ({
        id,
        from: iso(row.from),
        to: iso(row.to),
        status: (row.status !== 'found' ? row.status : open ? 'diagnosing' : 'finished') as Backtest['status'],
        reason: reasonOf(row.reason),
        errors: row.errors,
        counts: { ...counts, leftOut: row.leftOut },
        createdAt: iso(row.createdAt),
      })),
  );
}
