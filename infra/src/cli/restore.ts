import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { restore } from '../backup/backup';
import { UsageError } from './command';

export const usage = `Usage: inquest restore <backup folder>

Loads a backup, whole or not at all, into a new INQUEST_DATA_DIR or an empty database at DATABASE_URL.
It never overwrites anything.`;

export async function run(args: string[]): Promise<number> {
  const [folder, ...rest] = parseArgs({ args, allowPositionals: true }).positionals;
  if (!folder || rest.length > 0) throw new UsageError('Name one backup.');
  await restore(process.env, resolve(folder));
  console.log('Restored. Start Inquest with the same settings.');
  return 0;
}
