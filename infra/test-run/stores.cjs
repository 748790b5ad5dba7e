const { mkdtempSync, rmSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

let instance;

/** Starts throwaway stores for whichever of TEST_DATABASE_URL and TEST_REDIS_URL is unset, and sets it. */
exports.start = async ({ throwaway = true } = {}) => {
  const { TEST_DATABASE_URL, TEST_REDIS_URL } = process.env;
  if (TEST_DATABASE_URL && TEST_REDIS_URL) return;
  const { openInstance } = require(join(__dirname, '../../dist/infra/src/stores/instance'));
  const INQUEST_DATA_DIR = mkdtempSync(join(tmpdir(), 'inquest-test-stores-'));
  instance = await openInstance(
    { INQUEST_DATA_DIR, DATABASE_URL: TEST_DATABASE_URL, REDIS_URL: TEST_REDIS_URL },
    { throwaway },
  );
  process.env.TEST_DATABASE_URL = instance.env.DATABASE_URL;
  process.env.TEST_REDIS_URL = instance.env.REDIS_URL;
};

exports.stop = async () => {
  if (!instance) return;
  await instance.close();
  rmSync(instance.dataFolder, { recursive: true, force: true });
};
