import type { Client, Connection, FieldDef } from 'pg';

export interface Column {
  name: string;
  /** The name in `pg_type`, such as `int4`. An array's name starts with an underscore. */
  type: string;
  /** The name of the table's column that it comes straight from, if that can be null. Prisma never stores a null list. */
  nullableSource: string | null;
}

export interface Description {
  parameterCount: number;
  columns: Column[];
  /** The tables and views that it uses and that have a `workspace_id`. */
  workspaceTables: string[];
}

/** Parsing a statement locks every table that it uses, so the locks list them. */
const WORKSPACE_TABLES = `SELECT DISTINCT relation::regclass::text AS name
  FROM pg_locks JOIN pg_attribute ON attrelid = relation AND attname = 'workspace_id' WHERE pid = pg_backend_pid() ORDER BY 1`;

const COLUMNS = `SELECT name, (SELECT typname FROM pg_type WHERE oid = "dataTypeID") AS type,
    (SELECT attname FROM pg_attribute JOIN pg_class ON oid = attrelid
     WHERE attrelid = "tableID" AND attnum = "columnID" AND relkind = 'r' AND NOT attnotnull AND attndims = 0) AS "nullableSource"
  FROM json_to_recordset($1) AS field (name text, "dataTypeID" oid, "tableID" oid, "columnID" int)`;

/** `pg` has no call that only parses and describes, so this sends those two messages of the protocol itself. */
function parse(client: Client, text: string): Promise<{ parameterCount: number; fields: FieldDef[] }> {
  return new Promise((resolve, reject) => {
    const parsed = { parameterCount: 0, fields: [] as FieldDef[] };
    client.query({
      submit(connection: Connection) {
        connection.removeAllListeners('parameterDescription');
        connection.on('parameterDescription', ({ parameterCount }) => (parsed.parameterCount = parameterCount));
        connection.parse({ name: '', text, types: [] }, true);
        connection.describe({ type: 'S' }, true);
        connection.sync();
      },
      handleRowDescription: ({ fields }: { fields: FieldDef[] }) => (parsed.fields = fields),
      handleError: reject,
      handleReadyForQuery: () => resolve(parsed),
    });
  });
}

/** Asks Postgres about a statement without running it. It rejects if the statement does not fit the schema. */
export async function describeStatement(client: Client, text: string): Promise<Description> {
  await client.query('BEGIN');
  try {
    const { parameterCount, fields } = await parse(client, text);
    const tables = await client.query<{ name: string }>({ name: 'tables', text: WORKSPACE_TABLES });
    const columns = await client.query<Column>({ name: 'columns', text: COLUMNS }, [JSON.stringify(fields)]);
    return { parameterCount, columns: columns.rows, workspaceTables: tables.rows.map(({ name }) => name) };
  } finally {
    await client.query('ROLLBACK');
  }
}
