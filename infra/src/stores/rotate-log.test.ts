import { closeSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDataFolder } from './data-folder';
import { startRedis } from './redis';
import { rotateLog } from './rotate-log';

let folder;
beforeEach(() => (folder = mkdtempSync(join(tmpdir(), 'inquest-logs-'))));
afterEach(() => rmSync(folder, { recursive: true }));

it('keeps the end of a long log in one older file, while its writer goes on', async () => {
  const file = join(folder, 'store.log');
  const log = openSync(file, 'a');
  for (const text of ['0123456789AB', 'abcdefghijkl', 'short']) {
    writeSync(log, text);
    await rotateLog(file, 10);
  }
  closeSync(log);
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(['short', 'cdefghijkl']);
});

it("rotates a running store's log", async () => {
  createDataFolder(folder);
  writeFileSync(join(folder, 'redis.log'), Buffer.alloc(11 * 2 ** 20, 'old\n'));
  await (await startRedis(folder)).stop();
  expect(readFileSync(join(folder, 'redis.log')).length).toBeLessThan(2 ** 20);
  expect(readFileSync(join(folder, 'redis.log.1'), 'utf8').slice(-2000)).toMatch(/ready to accept/i);
});
