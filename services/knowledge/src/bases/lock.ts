import type { Sql } from '@inquest/db';

// Whatever writes a base's documents locks the base's row first, so writers cannot deadlock and versions commit in order.

/** False when the base is gone. */
export async function lockBase(tx: Sql, workspaceId: string, id: string): Promise<boolean> {
  const locked = await tx.query(
    'SELECT id FROM knowledge_bases WHERE workspace_id = $1 AND id = $2 FOR NO KEY UPDATE',
    [workspaceId, id],
  );
  return locked.length > 0;
}

/** Locks the base for a change that search must notice. Resolves to its new version, unless it is gone. */
export async function advanceBase(tx: Sql, workspaceId: string, id: string): Promise<number | undefined> {
  const [base] = await tx.query<{ version: number }>(
    'UPDATE knowledge_bases SET version = version + 1 WHERE workspace_id = $1 AND id = $2 RETURNING version',
    [workspaceId, id],
  );
  return base?.version;
}
