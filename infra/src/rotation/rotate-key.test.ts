import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { migrate } from '@inquest/db';
import { SecretBox } from '@inquest/runtime';
import { CLI, eventually, run, TestStores } from '@inquest/testing';
import { fingerprintOf } from '../stores/data-folder';
import { openInstance } from '../stores/instance';

const OLD = 'o'.repeat(32);
const folder = mkdtempSync(join(tmpdir(), 'inquest-rotation-'));
let stores, env;

const inquest = (args, more = {}) => run(process.execPath, [CLI, ...args], { env: { ...env, ...more } });
const keptKey = () => readFileSync(join(folder, 'secret-key'), 'utf8').trim();
const secretsUnder = async (...keys) =>
  (await stores.sql('SELECT sealed_secret FROM alert_senders ORDER BY id')).map((row) =>
    new SecretBox(...keys).open(row.sealed_secret),
  );

beforeAll(async () => {
  stores = await TestStores.create();
  env = { PATH: process.env.PATH, ...stores.env, INQUEST_DATA_DIR: folder };
  await migrate(env.DATABASE_URL);
  writeFileSync(join(folder, 'secret-key'), OLD);
  for (const id of ['a', 'b', 'c'])
    await stores.sql(
      `INSERT INTO alert_senders (id, workspace_id, name, format, sealed_secret) VALUES ($1, 'w', $1, 'generic', $2)`,
      [id, new SecretBox(OLD).seal(id)],
    );
});
afterAll(async () => {
  await stores.drop();
  rmSync(folder, { recursive: true });
});

it('loses nothing when it is killed half-way, and finishes when run again', async () => {
  const blocker = new Client(env.DATABASE_URL);
  await blocker.connect();
  await blocker.query(`BEGIN; SELECT FROM alert_senders WHERE id = 'b' FOR UPDATE`);
  const rotation = spawn(process.execPath, [CLI, 'rotate-key'], { env });
  await eventually(
    async () =>
      (await stores.sql(`SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`))
        .length > 0,
  );
  rotation.kill('SIGKILL');
  await once(rotation, 'close');
  await blocker.end();

  const key = keptKey();
  for (const alone of [key, OLD]) await expect(secretsUnder(alone)).rejects.toThrow('another INQUEST_SECRET_KEY');
  const started = await openInstance(env);
  await started.close();
  expect(await secretsUnder(started.env.INQUEST_SECRET_KEY, started.env.INQUEST_SECOND_SECRET_KEY)).toEqual([
    'a',
    'b',
    'c',
  ]);
  await expect(inquest(['backup', join(folder, 'backup')])).rejects.toThrow('being rotated');

  await inquest(['rotate-key']);
  expect([keptKey(), existsSync(join(folder, 'secret-key.old'))]).toEqual([key, false]);
  expect(await secretsUnder(key)).toEqual(['a', 'b', 'c']);
  expect(readFileSync(join(folder, `secret-key.retired-${fingerprintOf(OLD)}`), 'utf8').trim()).toBe(OLD);
});

it('changes nothing when it is given the wrong old key', async () => {
  const keys = { INQUEST_SECRET_KEY: 'n'.repeat(32), INQUEST_SECOND_SECRET_KEY: 'x'.repeat(32) };
  await expect(inquest(['rotate-key'], keys)).rejects.toThrow('alert_senders.sealed_secret of a');
  expect(await secretsUnder(keptKey())).toEqual(['a', 'b', 'c']);
});
