import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TestStores } from '@inquest/testing';
import { Database, migrate, Prisma } from '@inquest/db';

let stores;
beforeAll(async () => (stores = await TestStores.create()));
afterAll(() => stores.drop());

const diff = (...args) =>
  spawnSync(process.execPath, [join(__dirname, 'diff.mjs'), stores.env.DATABASE_URL, ...args], { encoding: 'utf8' });

it('has migrations that give exactly the schema', () => {
  expect(diff()).toMatchObject({ status: 0, stdout: '', stderr: '' });
});

it('notices a model that no migration creates', () => {
  const folder = mkdtempSync(join(tmpdir(), 'inquest-schema-'));
  cpSync(join(__dirname, 'schema'), folder, { recursive: true });
  writeFileSync(join(folder, 'extra.prisma'), 'model Unmigrated {\n  id String @id\n}\n');
  const { status, stdout } = diff(folder);
  rmSync(folder, { recursive: true });
  expect([status, stdout]).toEqual([2, expect.stringContaining('CREATE TABLE "Unmigrated"')]);
});

// The diff ignores views, so reading every model is what shows that they have their declared columns.
it('can read every table and view', async () => {
  await migrate(stores.env.DATABASE_URL);
  const db = new Database({ env: { ...stores.env, INQUEST_DB_CONNECTIONS: 2 } }, console);
  try {
    for (const model of Object.keys(Prisma.ModelName)) {
      await expect(db.acrossWorkspaces[model[0].toLowerCase() + model.slice(1)].findMany()).resolves.toBeInstanceOf(
        Array,
      );
    }
  } finally {
    await db.close();
  }
});
