import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { backUp } from '../backup/backup';
import { UsageError } from './command';

export const usage = `Usage: inquest backup <new folder>

Saves the database as it is at one moment, whether Inquest is running or not. Give it the same settings as Inquest.
A secret key that is kept in the data folder is saved too, so keep the backup private.`;

export async function run(args: string[]): Promise<number> {
  const [folder, ...rest] = parseArgs({ args, allowPositionals: true }).positionals;
  if (!folder || rest.length > 0) throw new UsageError('Name one folder to create.');
  const { holdsKey } = await backUp(process.env, resolve(folder));
  console.log(`Saved to ${resolve(folder)}.`);
  if (!holdsKey) console.log('INQUEST_SECRET_KEY is not in it. Keep that too: a restore needs it.');
  return 0;
}
