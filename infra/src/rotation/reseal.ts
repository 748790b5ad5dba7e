import { Client, escapeIdentifier } from 'pg';
import { SecretBox } from '@inquest/runtime';

export interface Resealed {
  changed: number;
  /** The values that neither key can decrypt, each written as `table.column of id`. */
  unreadable: string[];
}

const BATCH = 500;

function opened(box: SecretBox, sealed: string): { value: unknown } | null {
  try {
    return { value: box.open(sealed) };
  } catch {
    return null;
  }
}

async function* sealedValues(
  db: Client,
  table: string,
  column: string,
): AsyncGenerator<{ id: string; sealed: string }> {
  for (let after: string | undefined = ''; after !== undefined;) {
    // Unchecked SQL: the tables and columns are read from the database's own catalogue.
    const { rows }: { rows: { id: string; sealed: string }[] } = await db.query(
      `SELECT id, ${column} AS sealed FROM ${table} WHERE id > $1 AND ${column} IS NOT NULL ORDER BY id LIMIT ${BATCH}`,
      [after],
    );
    yield* rows;
    after = rows.at(-1)?.id;
  }
}

/**
 * Re-encrypts with `key` everything that `oldKey` encrypted. Each row commits separately, and the two keys together can
 * always read the database. So this may be interrupted, repeated, or run beside an Inquest that has both keys.
 */
export async function reseal(databaseUrl: string, key: string, oldKey: string): Promise<Resealed> {
  const box = new SecretBox(key);
  const oldBox = new SecretBox(oldKey);
  const result: Resealed = { changed: 0, unreadable: [] };
  const db = new Client(databaseUrl);
  await db.connect();
  try {
    const { rows: columns } = await db.query<{ table_name: string; column_name: string }>(
      `SELECT table_name, column_name FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
       WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' AND starts_with(column_name, 'sealed_')`,
    );
    if (!columns.length) throw new Error('Inquest has never run on this database. Check DATABASE_URL.');
    for (const { table_name, column_name } of columns) {
      const table = escapeIdentifier(table_name);
      const column = escapeIdentifier(column_name);
      for await (const { id, sealed } of sealedValues(db, table, column)) {
        if (opened(box, sealed)) continue;
        const old = opened(oldBox, sealed);
        if (!old) {
          result.unreadable.push(`${table_name}.${column_name} of ${id}`);
          continue;
        }
        // The WHERE clause skips a credential that someone has changed since it was read.
        // Unchecked SQL: the tables and columns are read from the database's own catalogue.
        await db.query(`UPDATE ${table} SET ${column} = $3 WHERE id = $1 AND ${column} = $2`, [
          id,
          sealed,
          box.seal(old.value),
        ]);
        result.changed++;
      }
    }
    return result;
  } finally {
    await db.end();
  }
}
