import type { Prisma, Sql } from '@inquest/db';

/** Asks for a refresh of the model soon. If one is running, another follows it. */
export async function markOutOfDate(prisma: Prisma.TransactionClient, workspaceId: string): Promise<void> {
  await prisma.systemSurvey.updateMany({ where: { workspaceId }, data: { connections: null } });
}

/** The workspaces whose connections, declarations or checks have changed since their last refresh began. */
export const OUT_OF_DATE = `
  SELECT coalesce(present.workspace_id, survey.workspace_id) AS workspace_id
  FROM v_connection_digests present FULL JOIN system_surveys survey USING (workspace_id)
  WHERE survey.connections IS DISTINCT FROM coalesce(present.digest, '')`;

/** Whether a refresh of the workspace's model is due or under way. */
export async function isRefreshing(sql: Sql, workspaceId: string): Promise<boolean> {
  const rows = await sql.query(
    `SELECT 1 FROM (${OUT_OF_DATE} UNION SELECT workspace_id FROM system_surveys WHERE running) due WHERE workspace_id = $1`,
    [workspaceId],
  );
  return rows.length > 0;
}
