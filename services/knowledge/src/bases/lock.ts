import type { Sql } from '@inquest/db';

// Whatever writes a base's documents locks the base's row first, so writers cannot deadlock and versions commit in order.

/** False when the base is gone. */
export async function lockBase(tx: Sql, id: string): Promise<boolean> {
  return (await tx.query('SELECT id FROM knowledge_bases WHERE id = $1 FOR NO KEY UPDATE', [id])).length > 0;
}

/** Locks the base for a change that search must notice. Resolves to its new version, unless it is gone. */
export async function advanceBase(tx: Sql, id: string): Promise<number | undefined> {
  const [base] = await tx.query<{ version: number }>(
    'UPDATE knowledge_bases SET version = version + 1 WHERE id = $1 RETURNING version',
    [id],
  );
  return base?.version;
}
