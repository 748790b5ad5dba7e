// These functions let statements that are written in SQL use Prisma's field names and row types.
import type { Sql } from './database';
import { toJson } from './rows';

const columns = new Map<string, string>();

export function columnOf(field: string): string {
  const known = columns.get(field);
  if (known) return known;
  const column = field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  columns.set(field, column);
  return column;
}

export function toColumns(fields: object): Record<string, unknown> {
  const row: Record<string, unknown> = {};
  for (const [field, value] of Object.entries(fields)) row[columnOf(field)] = value;
  return row;
}

/** Builds a SELECT list that names each column after its field. Pass an object such as `Prisma.RunScalarFieldEnum`. */
export const selectionOf = (fields: object): string =>
  Object.keys(fields)
    .map((field) => `"${columnOf(field)}" AS "${field}"`)
    .join(', ');

/** Resolves to false, and stores nothing, if the row would break a unique index. */
export async function insertRow<Row extends object>(sql: Sql, table: string, fields: Row): Promise<boolean> {
  const row = toColumns(fields);
  const names = Object.keys(row)
    .map((name) => `"${name}"`)
    .join(', ');
  // Unchecked SQL: the columns are the row's fields, which each caller types with the table's Prisma model.
  const added = await sql.query(
    `INSERT INTO ${table} (${names}) SELECT ${names} FROM json_populate_record(NULL::${table}, $1::json) ON CONFLICT DO NOTHING RETURNING 1 AS added`,
    [toJson(row)],
  );
  return added.length > 0;
}
