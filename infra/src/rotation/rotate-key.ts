import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '@inquest/programs';
import { loadConfig } from '@inquest/runtime';
import { dataFolderOf, fingerprintOf, KEY_FILE, newSecret, OLD_KEY_FILE, writePrivate } from '../stores/data-folder';
import { openExisting, openInstance } from '../stores/instance';
import { reseal, type Resealed } from './reseal';

/**
 * Rotates the key that is kept in the data folder. The folder's lock ensures that nothing is still running on the old
 * key.
 */
export async function rotateKeptKey(env: NodeJS.ProcessEnv): Promise<Resealed> {
  const keyFile = join(dataFolderOf(env), KEY_FILE);
  const oldKeyFile = join(dataFolderOf(env), OLD_KEY_FILE);
  if (!existsSync(keyFile))
    throw new SetupError(
      `There is no ${keyFile}. Set INQUEST_DATA_DIR, or INQUEST_SECRET_KEY and INQUEST_SECOND_SECRET_KEY.`,
    );
  if (env.INQUEST_SECOND_SECRET_KEY)
    throw new SetupError('INQUEST_SECOND_SECRET_KEY is set and INQUEST_SECRET_KEY is not. Set both, or neither.');
  const instance = await openInstance(env);
  try {
    const {
      DATABASE_URL,
      INQUEST_SECRET_KEY: kept,
      INQUEST_SECOND_SECRET_KEY: oldKey = kept,
    } = loadConfig(instance.env).env;
    // Two different keys mean that a rotation was interrupted. Finish that one, rather than make a third key.
    const key = kept === oldKey ? newSecret() : kept;
    writePrivate(oldKeyFile, `${oldKey}\n`);
    writePrivate(keyFile, `${key}\n`);
    const result = await reseal(DATABASE_URL, key, oldKey);
    // Older backups still need it.
    renameSync(oldKeyFile, `${keyFile}.retired-${fingerprintOf(oldKey)}`);
    return result;
  } finally {
    await instance.close();
  }
}

export async function rotateGivenKey(env: NodeJS.ProcessEnv): Promise<Resealed> {
  const oldKey = env.INQUEST_SECOND_SECRET_KEY;
  if (!oldKey || oldKey === env.INQUEST_SECRET_KEY)
    throw new SetupError('Set INQUEST_SECRET_KEY to the new key, and INQUEST_SECOND_SECRET_KEY to the old one.');
  const instance = await openExisting(env);
  try {
    const { DATABASE_URL, INQUEST_SECRET_KEY } = loadConfig(instance.env).env;
    return await reseal(DATABASE_URL, INQUEST_SECRET_KEY, oldKey);
  } finally {
    await instance.close();
  }
}
