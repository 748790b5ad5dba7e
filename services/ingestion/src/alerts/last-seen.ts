import type { Sql } from '@inquest/db';

/** A repeated alert is recorded only this often, which is enough to tell when it has stopped repeating. */
export const TOUCH_MS = 5 * 60_000;
const TOUCH_DUE = `now() - interval '${TOUCH_MS} ms'`;

/** SQL for the time at which a row of `alerts` was last received. */
export const LAST_SEEN = `CASE WHEN state = 'firing' AND seen_at < ${TOUCH_DUE} THEN greatest(seen_at, (
    SELECT heard_at FROM alert_repeats WHERE workspace_id = alerts.workspace_id AND alert_id = alerts.id
  )) ELSE seen_at END`;

/** Notes a repeat of each of these alerts. */
export async function touch(sql: Sql, workspaceId: string, ids: string[]): Promise<void> {
  await sql.query(
    `INSERT INTO alert_repeats (workspace_id, alert_id, heard_at) SELECT $1, string_to_table($2, ','), now()
     ON CONFLICT (workspace_id, alert_id) DO UPDATE SET heard_at = now()`,
    [workspaceId, ids.join(',')],
  );
}
