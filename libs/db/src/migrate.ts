import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from 'pg';

const LOCK = 7400;

/** The package's folder, from its source and from `dist/` alike. */
export function packageRoot(from = __dirname): string {
  return existsSync(join(from, 'package.json')) ? from : packageRoot(dirname(from));
}

/** Applies what is new in `prisma/migrations`, each in one transaction. Replicas that start together take turns. */
export async function migrate(databaseUrl: string): Promise<void> {
  const folder = join(packageRoot(), 'prisma/migrations');
  const known = readdirSync(folder)
    .filter((name) => /^\d/.test(name))
    .sort();
  const client = new Client(databaseUrl);
  await client.connect();
  try {
    await client.query('SELECT pg_advisory_lock($1)', [LOCK]);
    await client.query(
      'CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())',
    );
    const applied = (await client.query<{ name: string }>('SELECT name FROM migrations')).rows.map(({ name }) => name);
    const unknown = applied.find((name) => !known.includes(name));
    if (unknown)
      throw new Error(`A newer Inquest has migrated this database (${unknown}). Upgrade Inquest, or restore a backup.`);
    for (const name of known.filter((candidate) => !applied.includes(candidate))) {
      await client.query('BEGIN');
      await client.query(readFileSync(join(folder, name, 'migration.sql'), 'utf8')).catch((cause: Error) => {
        throw new Error(`Migration ${name} failed and was rolled back: ${cause.message}`, { cause });
      });
      await client.query('INSERT INTO migrations (name) VALUES ($1)', [name]);
      await client.query('COMMIT');
    }
  } finally {
    await client.end();
  }
}
