// Compares a database with Prisma schema files, through the WebAssembly build of Prisma's schema engine.
// The native engine is a download, and `prisma migrate diff` without it reports no drift whatever the truth.
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import { readFileSync } from 'node:fs';
import pg from 'pg';

const [CHAR, TEXT] = [18, 25];

/** The adapter rejects the "char" type, and the engine panics on rows about check constraints. */
function tolerantPool(connectionString) {
  const pool = new pg.Pool({ connectionString });
  const query = pool.query.bind(pool);
  pool.query = async (...args) => {
    const result = await query(...args);
    for (const field of result.fields) if (field.dataTypeID === CHAR) field.dataTypeID = TEXT;
    if (result.fields.some(({ name }) => name === 'constraint_type')) result.rows = [];
    return result;
  };
  return pool;
}

/** Resolves to the SQL that brings the database to the schema, or null when they agree. */
export async function schemaDiff(databaseUrl, paths) {
  const wasm = readFileSync(new URL('schema_engine_bg.wasm', import.meta.resolve('@prisma/schema-engine-wasm')));
  const { instance } = await WebAssembly.instantiate(wasm, { './schema_engine_bg.js': bindings });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();

  const files = paths.map((path) => ({ path, content: readFileSync(path, 'utf8') }));
  const pool = tolerantPool(databaseUrl);
  try {
    const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool));
    const engine = await bindings.SchemaEngine.new(
      { datamodels: files.map(({ path, content }) => [path, content]) },
      () => {},
      adapter,
    );
    const { exitCode, stdout } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: '.' },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: true,
      filters: { externalTables: ['public.migrations'], externalEnums: [] },
    });
    return exitCode ? stdout : null;
  } finally {
    await pool.end();
  }
}
