import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from 'pg';
import { z } from 'zod';
import { postgresOfMajor, requireProgram, run, SetupError } from '@inquest/programs';
import { dataFolderOf, fingerprintOf, KEY_FILE, OLD_KEY_FILE } from '../stores/data-folder';
import { openExisting, openInstance, settingOf } from '../stores/instance';
import { refuseSharedSessions } from './pooler';
import { ensureKey, type KeyOptions } from './restore-key';

const DUMP = 'database.dump';
const MANIFEST = 'backup.json';

const manifestSchema = z.object({
  createdAt: z.string(),
  postgresMajor: z.number(),
  keyFingerprint: z.string(),
  /** Older backups lack this, and may hold the key itself. */
  keyKeptIn: z.string().optional(),
});

type Manifest = z.infer<typeof manifestSchema>;

async function inspect(url: string): Promise<{ major: number; tables: number }> {
  const client = new Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  await client.connect();
  try {
    const { rows } = await client.query<{ major: number; tables: number }>(`
      SELECT current_setting('server_version_num')::int / 10000 AS major,
             (SELECT count(*)::int FROM pg_tables WHERE schemaname = current_schema()) AS tables`);
    const [row] = rows;
    if (!row) throw new Error('Postgres did not report its version.');
    return row;
  } finally {
    await client.end();
  }
}

/** Uses the tool of the server's own version, and keeps the password off the command line. */
async function runTool(tool: string, major: number, databaseUrl: string, args: string[]): Promise<void> {
  await refuseSharedSessions(databaseUrl);
  const url = new URL(databaseUrl);
  const env = { ...process.env, ...(url.password && { PGPASSWORD: decodeURIComponent(url.password) }) };
  url.password = '';
  const folder = dirname(await requireProgram(postgresOfMajor(major)));
  await run(join(folder, tool), ['--no-password', '--no-owner', '--no-privileges', `--dbname=${url}`, ...args], {
    env,
  });
}

/** Makes a temporary folder to write into, so that an interrupted backup never looks like a complete one. */
function stagingFor(folder: string): string {
  try {
    mkdirSync(dirname(folder), { recursive: true });
    return mkdtempSync(`${folder}.partial-`);
  } catch (error) {
    throw new SetupError(`Cannot make ${folder} (${(error as NodeJS.ErrnoException).code}). Name a folder of yours.`);
  }
}

/**
 * Backs up the database without the secret key. Otherwise anyone with the backup could read every stored credential.
 */
export async function backUp(env: NodeJS.ProcessEnv, folder: string): Promise<Manifest> {
  if (existsSync(folder)) throw new SetupError(`${folder} already exists. Name a new folder.`);
  // A backup must need only one key, but during a rotation the database needs two.
  if (env.INQUEST_SECOND_SECRET_KEY || existsSync(join(dataFolderOf(env), OLD_KEY_FILE))) {
    throw new SetupError('The secret key is being rotated. Finish that first: see `inquest rotate-key --help`.');
  }

  const instance = await openExisting(env);
  let staging: string | undefined;
  try {
    staging = stagingFor(folder);
    const url = settingOf(instance, 'DATABASE_URL');
    const key = settingOf(instance, 'INQUEST_SECRET_KEY');
    const { major } = await inspect(url);
    await runTool('pg_dump', major, url, ['--format=custom', `--file=${join(staging, DUMP)}`]);
    const keyKeptIn = env.INQUEST_SECRET_KEY ? 'INQUEST_SECRET_KEY' : join(instance.dataFolder, KEY_FILE);
    const manifest = {
      createdAt: new Date().toISOString(),
      postgresMajor: major,
      keyFingerprint: fingerprintOf(key),
      keyKeptIn,
    };
    writeFileSync(join(staging, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`, { flush: true });
    renameSync(staging, folder);
    return manifest;
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true });
    await instance.close();
  }
}

function readManifest(folder: string): Manifest {
  try {
    return manifestSchema.parse(JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8')));
  } catch {
    throw new SetupError(`${folder} is not a backup made by \`inquest backup\`: it has no readable ${MANIFEST}.`);
  }
}

export async function restore(env: NodeJS.ProcessEnv, folder: string, options: KeyOptions): Promise<void> {
  const { postgresMajor, ...needed } = readManifest(folder);
  ensureKey(env, folder, needed, options);
  const instance = await openInstance(env, { oldestMajor: postgresMajor });
  try {
    const url = settingOf(instance, 'DATABASE_URL');
    const { major, tables } = await inspect(url);
    if (tables > 0) {
      throw new SetupError('The database is not empty. Restore into a new INQUEST_DATA_DIR or an empty database.');
    }
    if (major < postgresMajor) {
      throw new SetupError(`The backup needs Postgres ${postgresMajor} or later, and this is Postgres ${major}.`);
    }
    await runTool('pg_restore', major, url, ['--single-transaction', join(folder, DUMP)]);
  } finally {
    await instance.close();
  }
}
