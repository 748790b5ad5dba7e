import type { TestInquest } from '@inquest/testing';

/** The bytes of every value in each table, as Postgres keeps them after compression. Indexes are not counted. */
export async function storedBytes(inquest: TestInquest): Promise<Map<string, number>> {
  const tables = await inquest.sql<{ name: string; sizes: string }>(
    `SELECT table_name AS name, string_agg(format('coalesce(pg_column_size(%I), 0)', column_name), ' + ') AS sizes
     FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
     WHERE table_schema = 'public' AND table_type = 'BASE TABLE' GROUP BY table_name`,
  );
  const sums = tables.map(
    ({ name, sizes }) => `SELECT '${name}' AS name, sum(${sizes})::float8 AS bytes FROM "${name}"`,
  );
  const rows = await inquest.sql<{ name: string; bytes: number | null }>(sums.join(' UNION ALL '));
  return new Map(rows.map(({ name, bytes }) => [name, bytes ?? 0]));
}
