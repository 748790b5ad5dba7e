import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError, tryLock } from '@inquest/programs';
import { createDataFolder, dataFolderOf, KEY_FILE, keptSecret, OLD_KEY_FILE, writePrivate } from './data-folder';
import { startPostgres, type PostgresOptions } from './postgres';
import { startRedis } from './redis';
import type { Store } from './supervise';

export interface Instance {
  dataFolder: string;
  /** The given settings, completed with DATABASE_URL, REDIS_URL and INQUEST_SECRET_KEY. */
  env: NodeJS.ProcessEnv;
  /** Stops the stores that were started, and frees the data folder. */
  close(): Promise<void>;
}

export interface InstanceOptions extends PostgresOptions {
  /** If the instance is running, use its stores. */
  joinRunning?: boolean;
}

/** Reads one of the settings that opening an instance supplies. */
export function settingOf({ env }: Instance, name: 'DATABASE_URL' | 'INQUEST_SECRET_KEY'): string {
  const value = env[name];
  if (!value) throw new SetupError(`Set ${name} to the value that Inquest runs with.`);
  return value;
}

export const needsDataFolder = (env: NodeJS.ProcessEnv): boolean =>
  !(env.DATABASE_URL && env.REDIS_URL && env.INQUEST_SECRET_KEY);

function secretKeyIn(dataFolder: string): string {
  const file = join(dataFolder, KEY_FILE);
  // A new key would leave every stored credential unreadable.
  if (!existsSync(file) && existsSync(join(dataFolder, 'postgres'))) {
    throw new SetupError(
      `${dataFolder} holds a database but no secret-key file. Put the file back, or set INQUEST_SECRET_KEY to the key that the database was used with.`,
    );
  }
  return keptSecret(file);
}

/**
 * Opens an instance for a command that works on its data, whether it is running or not. It never creates a database.
 */
export async function openExisting(env: NodeJS.ProcessEnv): Promise<Instance> {
  const dataFolder = dataFolderOf(env);
  if (!env.DATABASE_URL && !existsSync(join(dataFolder, 'postgres')))
    throw new SetupError(`There is no database in ${dataFolder}. Set INQUEST_DATA_DIR or DATABASE_URL.`);
  if (!env.INQUEST_SECRET_KEY && !existsSync(join(dataFolder, KEY_FILE)))
    throw new SetupError(`There is no ${KEY_FILE} file in ${dataFolder}. Set INQUEST_SECRET_KEY.`);
  return openInstance(env, { joinRunning: true });
}

/** Locks the data folder, and supplies from it whatever the settings leave out. */
export async function openInstance(given: NodeJS.ProcessEnv, options: InstanceOptions = {}): Promise<Instance> {
  const dataFolder = dataFolderOf(given);
  const leaveAlone = async (): Promise<void> => undefined;
  if (!needsDataFolder(given)) return { dataFolder, env: given, close: leaveAlone };

  createDataFolder(dataFolder);
  const suppliedFile = join(dataFolder, 'run', 'settings.json');
  const lock = tryLock(join(dataFolder, 'run', 'lock'));
  if ('heldBy' in lock) {
    if (options.joinRunning && existsSync(suppliedFile)) {
      const supplied = JSON.parse(readFileSync(suppliedFile, 'utf8')) as Record<string, string>;
      const missing = Object.entries(supplied).filter(([name]) => !given[name]);
      return { dataFolder, env: { ...given, ...Object.fromEntries(missing) }, close: leaveAlone };
    }
    throw new SetupError(
      `Another Inquest (pid ${lock.heldBy}) is using ${dataFolder}. Stop it first. A second instance needs its own INQUEST_DATA_DIR and INQUEST_PORT.`,
    );
  }

  const stores: Store[] = [];
  const supplied: Record<string, string> = {};
  const close = async (): Promise<void> => {
    rmSync(suppliedFile, { force: true });
    await Promise.all(stores.map((store) => store.stop()));
    lock.release();
  };
  const supply = async (name: string, start: () => Promise<Store>): Promise<void> => {
    if (given[name]) return;
    const store = await start();
    stores.push(store);
    supplied[name] = store.url;
  };

  try {
    rmSync(suppliedFile, { force: true });
    if (!given.INQUEST_SECRET_KEY) supplied.INQUEST_SECRET_KEY = secretKeyIn(dataFolder);
    if (existsSync(join(dataFolder, OLD_KEY_FILE)))
      supplied.INQUEST_SECOND_SECRET_KEY = keptSecret(join(dataFolder, OLD_KEY_FILE));
    const outcomes = await Promise.allSettled([
      supply('DATABASE_URL', () => startPostgres(dataFolder, options)),
      supply('REDIS_URL', () => startRedis(dataFolder)),
    ]);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    writePrivate(suppliedFile, JSON.stringify(supplied));
  } catch (error) {
    await close();
    throw error;
  }
  return { dataFolder, env: { ...given, ...supplied }, close };
}
