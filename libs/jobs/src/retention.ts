import { setTimeout as sleep } from 'node:timers/promises';
import type { RetainedKind } from '@inquest/contracts';
import { idAt, type Database, type Sql } from '@inquest/db';

export const RETENTION_PAUSE_MS = 3_600_000;
/** The pause between batches keeps a large backlog from crowding out live work. */
const BATCH_PAUSE_MS = 250;
/** A batch scans at most this many rows, so that millions of old rows that must stay cause no long lock or timeout. */
const LOOK_AHEAD = 10_000;
const DAY_MS = 86_400_000;

export interface Expiry {
  table: string;
  /** The column of time-ordered ids, indexed after `workspace_id`. Only rows created before the cut-off are scanned. */
  key?: string;
  /** A further SQL condition on the row `old`. It can use the cut-off as `cutoff.time`. */
  where?: string;
  batch?: number;
}

/** One batch of one workspace. */
export interface Expired {
  workspaceId: string;
  /** Locks the next rows, and gives their keys. Rows that are in use are left for the next round. */
  take(tx: Sql): Promise<string[]>;
}

/** Calls `remove` with each batch of rows that are older than their workspace's retention period. */
export async function forEachExpired(
  db: Sql,
  kind: RetainedKind,
  { table, key = 'id', where = 'true', batch = 1000 }: Expiry,
  signal: AbortSignal,
  remove: (expired: Expired) => Promise<unknown>,
): Promise<void> {
  const workspaces = await db.query<{ workspaceId: string; days: number | null }>(
    `SELECT id AS "workspaceId", (settings -> 'retention' ->> $1)::int AS days FROM v_workspaces`,
    [kind],
  );
  for (const { workspaceId, days } of workspaces) {
    if (!days) continue;
    const cutoff = Date.now() - days * DAY_MS;
    const lastKey = idAt(cutoff);
    const time = new Date(cutoff).toISOString();
    // Each batch continues from the last key, so the rows that stay are read only once.
    for (let after: string | undefined = ''; after !== undefined;) {
      signal.throwIfAborted();
      // Unchecked SQL: each service gives its own table.
      const [edge]: { key: string }[] = await db.query(
        `SELECT ${key} AS key FROM ${table} WHERE workspace_id = $1 AND ${key} > $2 AND ${key} < $3
         ORDER BY ${key} OFFSET ${LOOK_AHEAD} LIMIT 1`,
        [workspaceId, after, lastKey],
      );
      let keys: string[] = [];
      const take = async (tx: Sql): Promise<string[]> => {
        // Unchecked SQL: each service gives its own table and condition.
        const rows = await tx.query<{ key: string }>(
          `SELECT old.${key} AS key FROM ${table} old, (SELECT $4::text::timestamptz AS time) cutoff
           WHERE old.workspace_id = $1 AND old.${key} > $2 AND old.${key} <= $3 AND (${where})
           ORDER BY old.${key} LIMIT ${batch} FOR UPDATE OF old SKIP LOCKED`,
          [workspaceId, after, edge?.key ?? lastKey, time],
        );
        return (keys = rows.map((row) => row.key));
      };
      await remove({ workspaceId, take });
      after = keys.length === batch ? keys.at(-1) : edge?.key;
      if (after && keys.length) await sleep(BATCH_PAUSE_MS, undefined, { signal });
    }
  }
}

/** Deletes expired rows that need no other clean-up. */
export function deleteExpired(db: Database, kind: RetainedKind, expiry: Expiry, signal: AbortSignal): Promise<void> {
  const { table, key = 'id' } = expiry;
  return forEachExpired(db, kind, expiry, signal, ({ workspaceId, take }) =>
    db.sqlTransaction(async (tx) =>
      // Unchecked SQL: each service gives its own table.
      tx.query(`DELETE FROM ${table} WHERE workspace_id = $1 AND ${key} = ANY($2)`, [workspaceId, await take(tx)]),
    ),
  );
}
