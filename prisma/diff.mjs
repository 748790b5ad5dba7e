// Prints the SQL that the migrations lack, and exits 2 if there is any. It migrates the database, so give it a scratch one.
// Usage: node prisma/diff.mjs <database URL> [schema folder]
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createRequire } from 'node:module';
import { schemaDiff } from './schema-diff.mjs';

const { migrate } = createRequire(import.meta.url)('../dist/libs/db/src/migrate.js');
const [databaseUrl, folder = join(import.meta.dirname, 'schema')] = process.argv.slice(2);
if (!databaseUrl) {
  console.error('Give the URL of an empty scratch database: npm run migration -- postgres://...');
  process.exit(1);
}
await migrate(databaseUrl);
const sql = await schemaDiff(
  databaseUrl,
  readdirSync(folder).map((name) => join(folder, name)),
);
if (sql) console.log(sql);
process.exitCode = sql ? 2 : 0;
