import type { Alert, Analysis, Labels } from '@inquest/contracts';
import { takeTurn, toJson, type Sql } from '@inquest/db';
import { causeOf } from '@inquest/grouping';
import { foldOutages, type Foldable } from './outage-folding';

/** SQL: the diagnostic `d` is not one of a backtest's, which only the backtest's page shows. */
export const NOT_OF_A_BACKTEST = 'NOT EXISTS (SELECT FROM backtest_outages WHERE diagnostic_id = d.id)';

const MAX_ALERTS = 100;

const ENDED = `SELECT status, coalesce(verdict, 'inconclusive') AS verdict, labels,
    analysis -> 'suspects' AS suspects, analysis -> 'edges' AS edges
  FROM diagnostics WHERE workspace_id = $1 AND id = $2`;

const SAME_BEFORE = 'FROM backtest_outages p WHERE p.id = o.previous_id AND p.conclusion = $4';
const RECORD = `UPDATE backtest_outages o SET suspects = $2, cause = $3, conclusion = $4, mark = (SELECT mark ${SAME_BEFORE}),
    same_as = coalesce((SELECT same_as || diagnostic_id ${SAME_BEFORE}), '{}')
  WHERE diagnostic_id = $1 AND workspace_id = $5 RETURNING backtest_id AS id`;

const UNFINISHED = `SELECT 1 FROM runs WHERE workspace_id = $1 AND finished_at IS NULL AND priority = 'backtest' LIMIT 1`;

type Ended = Pick<Analysis, 'verdict' | 'suspects' | 'edges'> & { status: string; labels: Labels };

type Row = Pick<Foldable, 'cause'> & {
  id: string;
  alerts: Alert[];
  alertCount: number;
  mark: string | null;
  startsAt: Date;
  endsAt: Date | null;
};

/** Merges a backtest's outages that have one cause, just as live incidents are merged once they have verdicts. */
async function fold(tx: Sql, workspaceId: string, backtestId: string): Promise<void> {
  const rows = await tx.query<Row>(
    `SELECT id, alerts, alert_count AS "alertCount", mark, cause, starts_at AS "startsAt", ends_at AS "endsAt"
     FROM backtest_outages WHERE workspace_id = $1 AND backtest_id = $2 AND conclusion IS NOT NULL AND NOT folded`,
    [workspaceId, backtestId],
  );
  const outages = rows.map((row) => ({ ...row, from: row.startsAt.getTime(), to: row.endsAt?.getTime() ?? null }));
  for (const members of foldOutages(outages)) {
    const [first, ...others] = members;
    if (!first || !others.length) continue;
    const alerts = members
      .flatMap((each) => each.alerts)
      .sort((a, b) => (a.startsAt ?? '').localeCompare(b.startsAt ?? ''));
    const end = Math.max(...members.map(({ to }) => to ?? Infinity));
    await tx.query(
      'UPDATE backtest_outages SET alerts = $2, alert_count = $3, ends_at = $4, mark = $5 WHERE id = $1 AND workspace_id = $6',
      [
        first.id,
        toJson(alerts.slice(0, MAX_ALERTS)),
        members.reduce((count, { alertCount }) => count + alertCount, 0),
        end === Infinity ? null : new Date(end),
        members.find(({ mark }) => mark)?.mark ?? null,
        workspaceId,
      ],
    );
    await tx.query('UPDATE backtest_outages SET folded = true WHERE workspace_id = $1 AND id = ANY ($2)', [
      workspaceId,
      others.map(({ id }) => id),
    ]);
  }
}

/** Copies a finished diagnosis's verdict to its outage. A verdict that an earlier backtest also reached keeps its mark. */
export async function recordOutageVerdict(tx: Sql, workspaceId: string, diagnosticId: string): Promise<void> {
  // The lock makes sure that exactly one of a backtest's runs sees that it is the last.
  await takeTurn(tx, 'backtest', workspaceId);
  const [ended] = await tx.query<Ended>(ENDED, [workspaceId, diagnosticId]);
  const succeeded = ended?.status === 'succeeded' && ended.suspects ? ended : null;
  const cause = succeeded && causeOf(succeeded, succeeded.labels);
  const [backtest] = await tx.query<{ id: string }>(RECORD, [
    diagnosticId,
    toJson(succeeded?.suspects ?? []),
    cause && toJson(cause),
    succeeded && (cause?.key ?? 'inconclusive'),
    workspaceId,
  ]);
  if (backtest && !(await tx.query(UNFINISHED, [workspaceId])).length) await fold(tx, workspaceId, backtest.id);
}
