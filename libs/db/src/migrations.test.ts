import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { eventually, ROOT, TestStores } from '@inquest/testing';
import { migrate } from '.';

const FOLDER = join(ROOT, 'prisma/migrations');

async function migrateOnly(stores, keep) {
  for (const name of readdirSync(FOLDER)
    .sort()
    .filter((name) => /^\d/.test(name) && keep(name)))
    await stores.sql(readFileSync(join(FOLDER, name, 'migration.sql'), 'utf8'));
}

it('keeps deleting the uploads of a workspace that had a period for raw data, and gives no other a period', async () => {
  const stores = await TestStores.create();
  try {
    await migrateOnly(stores, (name) => name < '0022');
    await stores.sql(
      `INSERT INTO workspaces (id, name, language, settings) VALUES
       ('a', 'A', 'en', '{"retention": {"rawData": 7}}'), ('b', 'B', 'en', '{"retention": {"rawData": null}}'), ('c', 'C', 'en', '{}')`,
    );
    await migrateOnly(stores, (name) => name >= '0022');
    expect(await stores.sql(`SELECT settings -> 'retention' AS days FROM workspaces ORDER BY id`)).toEqual([
      { days: { rawData: 7, referenceData: 7 } },
      { days: { rawData: null } },
      { days: null },
    ]);
  } finally {
    await stores.drop();
  }
});

it('folds the cases, and indexes the titles, that were stored before the history had groups', async () => {
  const stores = await TestStores.create();
  const apply = (keep) => migrateOnly(stores, keep);
  try {
    await apply((name) => name < '0017');
    await stores.sql(
      `INSERT INTO diagnostics (id, workspace_id, owner_id, shared, title, headline, related_alerts, labels, noticed_at, current_run_id)
       SELECT 'd' || n, 'w', 'u', n <> 3, 'Slow', repeat('😀', 5000), '[]', '{}', now(), 'r' FROM generate_series(1, 4) n;
       INSERT INTO cases (id, workspace_id, diagnostic_id, signature, title, symptoms, partial, seen_at, features, terms, fixed_at)
       SELECT id, 'w', id, 's', title, '', id = 'd4', now(), '{alert slow}', ARRAY[id], CASE id WHEN 'd1' THEN now() END FROM diagnostics`,
    );
    await apply((name) => name >= '0017');
    expect(await stores.sql('SELECT audience, latest, occurrences, keys FROM case_groups ORDER BY 1')).toEqual([
      { audience: '', latest: 'd2', occurrences: 2, keys: ['alert slow', 'd2', 'd1'] },
      { audience: 'u', latest: 'd3', occurrences: 1, keys: ['alert slow', 'd3'] },
    ]);
    expect(await stores.sql("SELECT FROM diagnostics WHERE search_text LIKE 'slow%'")).toHaveLength(4);
  } finally {
    await stores.drop();
  }
});

describe('applying migrations', () => {
  let stores, folder, url;
  const write = (name, sql) => {
    mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, name, 'migration.sql'), sql);
  };
  beforeEach(async () => {
    stores = await TestStores.create();
    url = stores.env.DATABASE_URL;
    folder = mkdtempSync(join(tmpdir(), 'inquest-migrations-'));
    write('1_table', 'CREATE TABLE things (id int);\n');
  });
  afterEach(async () => {
    rmSync(folder, { recursive: true });
    await stores.drop();
  });

  it('gives checksums to a database that has none, and then refuses a changed file but not other line endings', async () => {
    await stores.sql(`CREATE TABLE things (id int);
      CREATE TABLE migrations (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now());
      INSERT INTO migrations (name) VALUES ('1_table')`);
    write('2_row', 'INSERT INTO things VALUES (1)');
    await Promise.all([migrate(url, { folder }), migrate(url, { folder })]);
    write('1_table', 'CREATE TABLE things (id int);\r\n');
    await migrate(url, { folder });

    write('1_table', 'CREATE TABLE things (id bigint);\n');
    write('3_row', 'INSERT INTO things VALUES (2)');
    await expect(migrate(url, { folder })).rejects.toThrow('Migration 1_table has changed since it was applied');
    expect(await stores.sql('SELECT id FROM things')).toEqual([{ id: 1 }]);
  });

  it('lets others use a table that it cannot lock yet, and finishes once it can', async () => {
    await migrate(url, { folder });
    const backup = new Client(url);
    await backup.connect();
    await backup.query('BEGIN; SELECT FROM things');
    write('2_column', 'ALTER TABLE things ADD COLUMN name text');
    const said = [];
    const migrating = migrate(url, { folder, report: (text) => said.push(text) });
    await eventually(
      async () => (await stores.sql("SELECT FROM pg_locks WHERE relation = 'things'::regclass AND NOT granted")).length,
    );
    await stores.sql('INSERT INTO things VALUES (1)');
    await backup.end();
    await migrating;
    expect(said).toEqual(['Applying migration 2_column', expect.stringContaining('a table that is in use')]);
    expect(await stores.sql('SELECT * FROM things')).toEqual([{ id: 1, name: null }]);
  });

  it('keeps no lock once its process is killed in the middle of a long statement', async () => {
    await migrate(url, { folder });
    write('2_long', 'ALTER TABLE things ADD COLUMN name text; SELECT pg_sleep(600)');
    const script = 'require(process.argv[1]).migrate(process.argv[2], { folder: process.argv[3] })';
    const child = spawn(process.execPath, ['-e', script, join(ROOT, 'dist/libs/db/src/migrate'), url, folder]);
    const sleeping = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
    await eventually(async () => (await stores.sql(sleeping)).length);
    child.kill('SIGKILL');
    write('2_long', 'ALTER TABLE things ADD COLUMN name text');
    await migrate(url, { folder });
    expect(await stores.sql('SELECT name FROM things')).toEqual([]);
  });
});
