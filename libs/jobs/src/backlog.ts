import type { Sql } from '@inquest/db';
import { OFFER_AGAIN_MS } from './outbox';

const OPEN = 'completed_at IS NULL AND failed_at IS NULL';

const MEASURES = {
  open: ['count(*)', OPEN],
  failed: ['count(*)', 'failed_at IS NOT NULL'],
  // The sweeper keeps moving an unclaimed row's due time a little ahead, whereas a delayed one's is far ahead.
  waitSeconds: [
    'extract(epoch FROM now() - min(created_at))',
    `${OPEN} AND attempts = 0 AND due_at <= now() + ${OFFER_AGAIN_MS} * interval '1 millisecond'`,
  ],
} as const;

/** By job, across workspaces. One with no such rows is left out. */
export async function backlogOf(
  db: Sql,
  names: string[],
  measure: keyof typeof MEASURES,
): Promise<Map<string, number>> {
  const [value, condition] = MEASURES[measure];
  const rows = await db.query<{ name: string; value: number }>(
    `SELECT name, (${value})::float8 AS value FROM outbox WHERE name = ANY($1) AND ${condition} GROUP BY name`,
    [names],
  );
  return new Map(rows.map(({ name, value }) => [name, value]));
}
