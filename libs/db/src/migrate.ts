import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, type DatabaseError } from 'pg';

const LOCK = 7400;
const POLL_PAUSE_MS = 200;
/** This pause lets the queries that queued behind a migration run, before the migration asks for its locks again. */
const LOCK_PAUSE_MS = 2000;
/** Postgres's codes for a lock that was not given in time, and for a deadlock. */
const BLOCKED = ['55P03', '40P01'];

/**
 * Everything here ends with the transaction, so nothing stays behind in a pooler's session.
 * - Every query on a table queues behind a migration that is waiting to lock it, so the migration waits only briefly.
 * - Unless Postgres checks the connection, it keeps running a killed process's statement and holds its locks.
 *   On Windows it cannot check, and refuses the setting.
 */
const BEGIN = `BEGIN;
  SET LOCAL lock_timeout = '2s';
  SET LOCAL statement_timeout = 0;
  SET LOCAL idle_in_transaction_session_timeout = '30s';
  DO $$ BEGIN SET LOCAL client_connection_check_interval = '1s'; EXCEPTION WHEN invalid_parameter_value THEN END $$`;

const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS migrations (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());
  ALTER TABLE migrations ADD COLUMN IF NOT EXISTS checksum text`;

interface Migration {
  name: string;
  sql: string;
  checksum: string;
}

interface Applied {
  name: string;
  /** Version 0.1.0 recorded no checksums. */
  checksum?: string | null;
}

export interface MigrateOptions {
  folder?: string;
  /** Receives a line for each migration that is applied, and for each wait. */
  report?: (text: string) => void;
}

/** Finds the package's folder, whether the code runs from its source or from `dist/`. */
export function packageRoot(from = __dirname): string {
  return existsSync(join(from, 'package.json')) ? from : packageRoot(dirname(from));
}

function readMigrations(folder: string): Migration[] {
  const names = readdirSync(folder).filter((name) => /^\d/.test(name));
  return names.sort().map((name) => {
    // Git may check the same file out with either line ending.
    const sql = readFileSync(join(folder, name, 'migration.sql'), 'utf8').replaceAll('\r\n', '\n');
    return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
  });
}

async function readHistory(client: Client): Promise<Applied[]> {
  const { rows } = await client.query<{ history: string | null }>("SELECT to_regclass('migrations') AS history");
  return rows[0]?.history ? (await client.query<Applied>('SELECT * FROM migrations')).rows : [];
}

function requireKnown(applied: Applied[], known: Migration[]): void {
  for (const { name, checksum } of applied) {
    const migration = known.find((candidate) => candidate.name === name);
    if (!migration)
      throw new Error(`A newer Inquest has migrated this database (${name}). Upgrade Inquest, or restore a backup.`);
    if (checksum && checksum !== migration.checksum)
      throw new Error(
        `Migration ${name} has changed since it was applied to this database, so the tables may not be what this version expects. ` +
          `Put the original prisma/migrations/${name}/migration.sql back.`,
      );
  }
}

/**
 * Creates the history table if needed. A migration that was applied without a checksum gets that of its current file.
 */
async function fillInChecksums(client: Client, known: Migration[]): Promise<void> {
  await client.query(CREATE_HISTORY);
  await client.query(
    `UPDATE migrations SET checksum = file.checksum FROM unnest($1::text[], $2::text[]) AS file (name, checksum)
     WHERE file.name = migrations.name AND migrations.checksum IS NULL`,
    [known.map(({ name }) => name), known.map(({ checksum }) => checksum)],
  );
}

async function apply(client: Client, { name, sql, checksum }: Migration): Promise<void> {
  await client.query(sql).catch((cause: DatabaseError) => {
    if (BLOCKED.includes(cause.code ?? '')) throw cause;
    throw new Error(`Migration ${name} failed and was rolled back: ${cause.message}`, { cause });
  });
  await client.query('INSERT INTO migrations (name, checksum) VALUES ($1, $2)', [name, checksum]);
}

/** Does the next step that the database needs, in the caller's transaction. */
async function migrateOneStep(
  client: Client,
  known: Migration[],
  report: (text: string) => void,
): Promise<'advanced' | 'waiting' | 'finished'> {
  const { rows } = await client.query<{ mine: boolean }>('SELECT pg_try_advisory_xact_lock($1) AS mine', [LOCK]);
  const applied = await readHistory(client);
  requireKnown(applied, known);
  const next = known.find(({ name }) => !applied.some((row) => row.name === name));
  const lacksChecksums = applied.some(({ checksum }) => !checksum);
  if (!next && !lacksChecksums) return 'finished';
  if (!rows[0]?.mine) return 'waiting';
  if (lacksChecksums || !applied.length) await fillInChecksums(client, known);
  if (next && !lacksChecksums) {
    report(`Applying migration ${next.name}`);
    await apply(client, next);
  }
  return 'advanced';
}

/** Applies what is new in `prisma/migrations`, each in one transaction. Replicas that start together take turns. */
export async function migrate(databaseUrl: string, options: MigrateOptions = {}): Promise<void> {
  const known = readMigrations(options.folder ?? join(packageRoot(), 'prisma/migrations'));
  const reported = new Set<string>();
  const report = (text: string): void => {
    if (!reported.has(text)) options.report?.(text);
    reported.add(text);
  };
  // When a connection breaks, its query is rejected. Without a listener, the error would also end the process.
  const client = new Client({ connectionString: databaseUrl, keepAlive: true }).on('error', () => undefined);
  await client.connect();
  try {
    for (;;) {
      await client.query(BEGIN);
      const outcome = await migrateOneStep(client, known, report).catch((error: DatabaseError) => {
        if (!BLOCKED.includes(error.code ?? '')) throw error;
        return 'blocked' as const;
      });
      await client.query(outcome === 'advanced' ? 'COMMIT' : 'ROLLBACK');
      if (outcome === 'finished') return;
      if (outcome === 'waiting') {
        report('Waiting for another process to migrate the database');
        await sleep(POLL_PAUSE_MS);
      }
      if (outcome === 'blocked') {
        report('Waiting to migrate a table that is in use, such as by a backup or a long query');
        await sleep(LOCK_PAUSE_MS);
      }
    }
  } finally {
    await client.end();
  }
}
