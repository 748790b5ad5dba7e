import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '@inquest/programs';
import { createDataFolder, dataFolderOf, fingerprintOf, KEY_FILE, writePrivate } from '../stores/data-folder';

export interface KeyOptions {
  keyFile?: string;
  /** Restores everything except the stored credentials, for someone who has lost the key. */
  withoutKey?: boolean;
}

interface NeededKey {
  keyFingerprint: string;
  keyKeptIn?: string;
}

/** Makes sure that the restored instance runs on the backup's key, without which its credentials could not be read. */
export function ensureKey(
  env: NodeJS.ProcessEnv,
  backup: string,
  { keyFingerprint, keyKeptIn = 'INQUEST_SECRET_KEY' }: NeededKey,
  { keyFile, withoutKey }: KeyOptions,
): void {
  if (keyFile && !existsSync(keyFile)) throw new SetupError(`There is no file ${keyFile}.`);
  const ownFile = join(dataFolderOf(env), KEY_FILE);
  const olderBackupsFile = join(backup, KEY_FILE);
  const file = [ownFile, keyFile, olderBackupsFile].find((path) => path && existsSync(path));
  const key = env.INQUEST_SECRET_KEY || (file && readFileSync(file, 'utf8').trim());
  if (key && fingerprintOf(key) === keyFingerprint) {
    if (env.INQUEST_SECRET_KEY || file === ownFile) return;
    createDataFolder(dataFolderOf(env));
    return writePrivate(ownFile, `${key}\n`);
  }
  if (withoutKey) return;
  const place = existsSync(olderBackupsFile) ? olderBackupsFile : keyKeptIn;
  const source = env.INQUEST_SECRET_KEY ? 'INQUEST_SECRET_KEY' : file;
  const lines = [
    `This backup needs the secret key with the fingerprint ${keyFingerprint}, which was in ${place} when it was made.`,
    key && `The key in ${source} has the fingerprint ${fingerprintOf(key)}.`,
    'Restore into a new INQUEST_DATA_DIR with --key-file <file>, or set INQUEST_SECRET_KEY to that key.',
    'If the key is lost, --without-key restores everything but the stored credentials.',
  ];
  throw new SetupError(lines.filter(Boolean).join('\n'));
}
