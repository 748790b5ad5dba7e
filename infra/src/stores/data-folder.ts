import { createHash, randomBytes } from 'node:crypto';
import { accessSync, constants, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SetupError } from '@inquest/programs';

export const dataFolderOf = (env: NodeJS.ProcessEnv): string => resolve(env.INQUEST_DATA_DIR || '.inquest');

export function createDataFolder(folder: string): void {
  try {
    const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
    // Git must not pick up the secrets of a data folder that was made inside someone's repository.
    if (isNew) writeFileSync(join(folder, '.gitignore'), '*\n');
    mkdirSync(join(folder, 'run'), { recursive: true, mode: 0o700 });
    accessSync(join(folder, 'run'), constants.W_OK);
  } catch (error) {
    throw new SetupError(
      `Cannot write to the data folder ${folder} (${(error as NodeJS.ErrnoException).code}). Set INQUEST_DATA_DIR to a folder of yours.`,
    );
  }
}

/** Writes a file that only its owner can read. A crash never leaves it half written. */
export function writePrivate(path: string, content: string): void {
  writeFileSync(`${path}.new`, content, { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}

export const newSecret = (): string => randomBytes(32).toString('hex');

/** Reads the secret in a file, and creates it on first use. */
export function keptSecret(path: string): string {
  if (!existsSync(path)) writePrivate(path, `${newSecret()}\n`);
  return readFileSync(path, 'utf8').trim();
}

export const KEY_FILE = 'secret-key';
/** This file exists only during a key rotation. */
export const OLD_KEY_FILE = 'secret-key.old';

/** Identifies a key without revealing it. */
export const fingerprintOf = (key: string): string =>
  createHash('sha256').update(`backup:${key}`).digest('hex').slice(0, 16);
