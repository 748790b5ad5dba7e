import { DatabaseError, type Client } from 'pg';
import ts from 'typescript';
import { describeStatement, type Column } from './describe';
import type { Statement } from './statements';

const NAMES_WORKSPACE = /workspace_id = \$\d|^\s*INSERT INTO \w+ (AS \w+ )?\([^)]*\bworkspace_id\b/;

/**
 * What a column of each type becomes. `int8` and `numeric` are left out, because `pg` and Prisma read them differently.
 */
const KINDS: Record<string, string> = {
  text: 'string',
  varchar: 'string',
  name: 'string',
  int2: 'number',
  int4: 'number',
  float4: 'number',
  float8: 'number',
  bool: 'boolean',
  timestamptz: 'Date',
  date: 'Date',
  bytea: 'bytes',
};

function kindOf(type: ts.Type): string {
  if (type.flags & ts.TypeFlags.StringLike) return 'string';
  if (type.flags & ts.TypeFlags.NumberLike) return 'number';
  if (type.flags & ts.TypeFlags.BooleanLike) return 'boolean';
  const name = type.getSymbol()?.name;
  if (name === 'Buffer' || name === 'Uint8Array') return 'bytes';
  return name === 'Date' ? 'Date' : 'other';
}

const partsOf = (type: ts.Type): ts.Type[] => (type.isUnion() ? type.types : [type]);

function fits(declared: ts.Type, columnType: string): boolean {
  if (declared.flags & ts.TypeFlags.Unknown) return true;
  return partsOf(declared.getNonNullableType()).every((part) => {
    if (columnType.startsWith('json')) return !['Date', 'bytes'].includes(kindOf(part));
    if (!columnType.startsWith('_')) return kindOf(part) === KINDS[columnType];
    const element = part.getNumberIndexType();
    return kindOf(part) === 'other' && element !== undefined && fits(element, columnType.slice(1));
  });
}

function rowFaults(row: ts.Type, columns: Column[], text: string, checker: ts.TypeChecker): string[] {
  if (row.flags & ts.TypeFlags.Any) return ['The row type cannot be read.'];
  return row.getProperties().flatMap((field) => {
    const column = columns.find(({ name }) => name === field.name);
    if (!column) return `The row type has "${field.name}", but no such column is returned.`;
    const declared = checker.getTypeOfSymbol(field);
    const isDeclared = `"${field.name}" is declared as ${checker.typeToString(declared)}`;
    if (!fits(declared, column.type)) return `${isDeclared}, but Postgres returns ${column.type}.`;
    const canBeNull = column.nullableSource && !new RegExp(`\\b${column.nullableSource}"? IS NOT NULL`).test(text);
    return canBeNull && !checker.isTypeAssignableTo(checker.getNullType(), declared)
      ? `${isDeclared}, but the column can be null.`
      : [];
  });
}

async function faultsOfText(
  client: Client,
  checker: ts.TypeChecker,
  { valueCount, row, comments }: Statement,
  text: string,
): Promise<string[]> {
  const { parameterCount, columns, workspaceTables } = await describeStatement(client, text);
  const faults = row ? rowFaults(row, columns, text, checker) : [];
  if (valueCount !== undefined && valueCount !== parameterCount) {
    faults.push(`It needs ${parameterCount} values, and is given ${valueCount}.`);
  }
  if (workspaceTables.length && !NAMES_WORKSPACE.test(text) && !/Across workspaces: \S/.test(comments)) {
    faults.push(
      `It uses ${workspaceTables.join(', ')} without "workspace_id = $n". Add that, or a comment "Across workspaces: <why>".`,
    );
  }
  return faults;
}

/** Lists what is wrong with a statement, against the schema of the client's database. */
export async function faultsOf(client: Client, checker: ts.TypeChecker, statement: Statement): Promise<string[]> {
  if (!statement.texts.length && !/Unchecked SQL: \S/.test(statement.comments)) {
    return ['Its text is known only at run time. Build it from constants, or add a comment "Unchecked SQL: <why>".'];
  }
  const faults: string[] = [];
  for (const text of statement.texts) {
    try {
      faults.push(...(await faultsOfText(client, checker, statement, text)));
    } catch (error) {
      if (!(error instanceof DatabaseError)) throw error;
      faults.push(`Postgres refuses it: ${error.message}`);
    }
  }
  return [...new Set(faults)];
}
