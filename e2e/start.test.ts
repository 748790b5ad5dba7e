import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { freePort, isRunning } from '@inquest/programs';
import { CLI, eventually } from '@inquest/testing';

const scratch = mkdtempSync(join(tmpdir(), 'inquest-start-'));
const data = join(scratch, 'data');
const children = [];
let port;
let first;

const settings = (more) => ({
  ...process.env,
  DATABASE_URL: '',
  REDIS_URL: '',
  INQUEST_SECRET_KEY: '',
  INQUEST_DATA_DIR: data,
  INQUEST_PORT: String(port),
  ...more,
});
const inquest = (args, more) => spawnSync(process.execPath, [CLI, ...args], { env: settings(more), encoding: 'utf8' });
const read = (...path) => readFileSync(join(...path), 'utf8');
const storesOf = (folder) => ['postgres', 'redis'].map((name) => read(folder, 'run', `${name}.process`));
const databaseUrlOf = (folder) => JSON.parse(read(folder, 'run', 'settings.json')).DATABASE_URL;

function start(more) {
  const child = spawn(process.execPath, [CLI, 'start'], { env: settings(more) });
  children.push(child);
  let output = '';
  return new Promise((resolve, reject) => {
    child.stderr.on('data', (text) => (output += text));
    child.stdout.on('data', (text) => (output += text).includes('Inquest is ready') && resolve(child));
    child.on('close', () => reject(new Error(output)));
  });
}

async function end(child, signal) {
  child.kill(signal);
  return (await once(child, 'exit'))[0];
}

async function sql(url, text) {
  const client = new Client(String(url));
  try {
    await client.connect();
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

beforeAll(async () => {
  port = await freePort();
  first = await start();
  await sql(databaseUrlOf(data), `CREATE TABLE kept AS SELECT 'a row' AS value`);
});

afterAll(async () => {
  const running = children.filter((child) => child.exitCode === null && !child.signalCode);
  await Promise.all(running.map((child) => end(child, 'SIGTERM')));
  rmSync(scratch, { recursive: true, force: true });
});

// The tests follow one data folder through its life, in this order.
it('serves on its own stores, which listen on loopback and want their password', async () => {
  expect((await fetch(`http://127.0.0.1:${port}/readyz`)).status).toBe(200);
  const url = new URL(databaseUrlOf(data));
  expect(await sql(url, 'SHOW listen_addresses')).toEqual([{ listen_addresses: '127.0.0.1' }]);
  url.password = 'wrong';
  await expect(sql(url, 'SELECT 1')).rejects.toThrow('password authentication failed');
  expect(statSync(join(data, 'secret-key')).mode & 0o777).toBe(0o600);
});

it('says what to do when its port or its data folder is taken', async () => {
  expect(inquest(['start'])).toMatchObject({ status: 1, stderr: expect.stringMatching(/in use.*INQUEST_PORT/) });
  const { stderr } = inquest(['start'], { INQUEST_PORT: String(await freePort()) });
  expect(stderr).toContain(`Another Inquest (pid ${first.pid}) is using ${data}`);
});

it('backs up while running, and restores only into an empty database, to run side by side', async () => {
  const backup = join(scratch, 'backup');
  const copy = { INQUEST_DATA_DIR: join(scratch, 'copy'), INQUEST_PORT: String(await freePort()) };
  const keyFile = join(data, 'secret-key');
  expect(inquest(['backup', backup])).toMatchObject({ status: 0, stdout: expect.stringContaining(keyFile) });
  for (const file of readdirSync(backup)) expect(read(backup, file)).not.toContain(read(keyFile).trim());
  const { keyFingerprint } = JSON.parse(read(backup, 'backup.json'));
  expect(inquest(['restore', backup], copy).stderr).toContain(`${keyFingerprint}, which was in ${keyFile}`);
  expect(inquest(['restore', backup], { ...copy, INQUEST_SECRET_KEY: 'x'.repeat(32) }).stderr).toContain('secret key');
  expect(inquest(['restore', backup, '--key-file', keyFile], copy)).toMatchObject({ status: 0 });
  expect(inquest(['restore', backup], copy).stderr).toContain('not empty');

  const second = await start(copy);
  expect(await sql(databaseUrlOf(copy.INQUEST_DATA_DIR), 'TABLE kept')).toEqual([{ value: 'a row' }]);
  expect(read(copy.INQUEST_DATA_DIR, 'secret-key')).toBe(read(data, 'secret-key'));

  const stores = storesOf(copy.INQUEST_DATA_DIR);
  await end(second, 'SIGKILL');
  await eventually(() => !stores.some(isRunning));
});

it('restores a backup whose key is lost when told to, and an older backup that holds its key', () => {
  const backup = join(scratch, 'backup');
  const into = (name) => ({ INQUEST_DATA_DIR: join(scratch, name), REDIS_URL: process.env.TEST_REDIS_URL });
  expect(inquest(['restore', backup, '--without-key'], into('keyless'))).toMatchObject({ status: 0 });

  const { keyKeptIn: _, ...olderManifest } = JSON.parse(read(backup, 'backup.json'));
  writeFileSync(join(backup, 'backup.json'), JSON.stringify(olderManifest));
  writeFileSync(join(backup, 'secret-key'), read(data, 'secret-key'));
  expect(inquest(['restore', backup], into('older'))).toMatchObject({ status: 0 });
  expect(read(scratch, 'older', 'secret-key')).toBe(read(data, 'secret-key'));
});

it('starts a store again when it dies', async () => {
  const [postgres] = storesOf(data);
  process.kill(parseInt(postgres), 'SIGKILL');
  await eventually(() => storesOf(data)[0] !== postgres);
  expect(await eventually(() => sql(databaseUrlOf(data), 'TABLE kept'))).toHaveLength(1);
});

it('recovers from kill -9 of itself and its stores, and then stops everything on Ctrl-C', async () => {
  first.kill('SIGSTOP');
  for (const store of storesOf(data)) process.kill(parseInt(store), 'SIGKILL');
  await end(first, 'SIGKILL');

  const again = await start();
  expect(await sql(databaseUrlOf(data), 'TABLE kept')).toEqual([{ value: 'a row' }]);
  const stores = storesOf(data);
  expect(stores.filter(isRunning)).toHaveLength(2);
  expect(await end(again, 'SIGINT')).toBe(0);
  expect(stores.filter(isRunning)).toEqual([]);
});

it('never opens a database with another major version of Postgres', () => {
  writeFileSync(join(data, 'postgres', 'PG_VERSION'), '99\n');
  // With nothing on the PATH, no package manager is asked for it.
  const { status, stderr } = inquest(['start'], { PATH: '', REDIS_URL: process.env.TEST_REDIS_URL });
  expect(status).toBe(1);
  expect(stderr).toMatch(/only by Postgres 99[^]*apt-get install postgresql-99/);
});
