import { v7 } from 'uuid';
import type { Sql } from './database';

/**
 * Makes an id for this time. Ids sort by time, so comparing with it finds rows by age through the index on their ids.
 */
export const idAt = (time: number): string => v7({ msecs: time });

const RECENT_MS = 15 * 60_000;

/** Every row of the last 15 minutes has a higher id than this. */
export const recentId = (): string => idAt(Date.now() - RECENT_MS);

/** Counts a table's rows of the last 15 minutes. */
export function recentByStatus(
  db: Sql,
  table: 'deliveries' | 'model_usage' | 'tool_audits',
): Promise<{ status: string; value: number }[]> {
  // Across workspaces: gauges describe the whole installation.
  return db.query(`SELECT status, count(*)::int AS value FROM ${table} WHERE id > $1 GROUP BY status`, [recentId()]);
}
