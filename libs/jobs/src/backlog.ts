import type { Sql } from '@inquest/db';
import { OPEN } from './attempts';
import { OFFER_AGAIN_MS } from './outbox';

const MEASURES = {
  open: ['count(*)', OPEN],
  failed: ['count(*)', 'failed_at IS NOT NULL'],
  // The sweeper keeps an unclaimed job's due time just ahead of now. A job that was delayed on purpose is due much
  // later.
  waitSeconds: [
    'extract(epoch FROM now() - min(created_at))',
    `${OPEN} AND attempts = 0 AND due_at <= now() + ${OFFER_AGAIN_MS} * interval '1 millisecond'`,
  ],
} as const;

/** Measures the backlog of each kind of job. A kind with no matching rows is left out. */
export async function backlogOf(
  db: Sql,
  names: string[],
  measure: keyof typeof MEASURES,
): Promise<Map<string, number>> {
  const [value, condition] = MEASURES[measure];
  // Across workspaces: gauges describe the whole installation.
  const rows = await db.query<{ name: string; value: number }>(
    `SELECT name, (${value})::float8 AS value FROM outbox WHERE name = ANY($1) AND ${condition} GROUP BY name`,
    [names],
  );
  return new Map(rows.map(({ name, value }) => [name, value]));
}

export function queuesOf(
  db: Sql,
  workspaceId: string,
): Promise<{ name: string; open: number; retrying: number; failed: number; oldestAt: Date | null }[]> {
  return db.query(
    `SELECT name, count(*) FILTER (WHERE ${OPEN})::int AS open, count(*) FILTER (WHERE ${OPEN} AND error IS NOT NULL)::int AS retrying,
            count(failed_at)::int AS failed, min(created_at) FILTER (WHERE ${OPEN}) AS "oldestAt"
     FROM outbox WHERE workspace_id = $1 AND ((${OPEN}) OR failed_at IS NOT NULL) GROUP BY name ORDER BY name`,
    [workspaceId],
  );
}

/** Resolves to whether there was such a job. The sweeper offers it at once. */
export async function retryFailed(db: Sql, workspaceId: string, id: string): Promise<boolean> {
  const rows = await db.query(
    'UPDATE outbox SET failed_at = NULL, retried_after = error, due_at = now(), max_attempts = attempts + 3 WHERE workspace_id = $1 AND id = $2 AND failed_at IS NOT NULL RETURNING 1',
    [workspaceId, id],
  );
  return rows.length > 0;
}
