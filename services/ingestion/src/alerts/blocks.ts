import type { Sql } from '@inquest/db';

/**
 * Clears the search summary of the blocks that hold these deleted or rewritten alerts. Every search reads those blocks
 * in full until they are summarized again.
 */
export async function invalidateBlocks(sql: Sql, workspaceId: string, alertIds: string[]): Promise<void> {
  await sql.query(
    `UPDATE alert_blocks SET words = NULL, labels = NULL WHERE workspace_id = $1 AND last_id = ANY (ARRAY(
       SELECT (SELECT min(last_id) FROM alert_blocks WHERE workspace_id = $1 AND last_id >= id) FROM unnest($2::text[]) AS id))`,
    [workspaceId, alertIds],
  );
}

export async function deleteAlerts(sql: Sql, workspaceId: string, ids: string[]): Promise<void> {
  await sql.query('DELETE FROM alerts WHERE workspace_id = $1 AND id = ANY ($2)', [workspaceId, ids]);
  await invalidateBlocks(sql, workspaceId, ids);
}
