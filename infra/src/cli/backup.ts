import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { backUp } from '../backup/backup';
import { UsageError } from './command';

export const usage = `Usage: inquest backup <new folder>

Saves the database as it is at one moment, whether Inquest is running or not. Give it the same settings as Inquest.
The secret key is not saved with it. Keep a copy of the key somewhere else: a restore needs it.`;

export async function run(args: string[]): Promise<number> {
  const [folder, ...rest] = parseArgs({ args, allowPositionals: true }).positionals;
  if (!folder || rest.length > 0) throw new UsageError('Name one folder to create.');
  const { keyFingerprint, keyKeptIn } = await backUp(process.env, resolve(folder));
  console.log(`Saved to ${resolve(folder)}.`);
  console.log(`A restore needs the secret key in ${keyKeptIn}, which has the fingerprint ${keyFingerprint}.`);
  console.log('The backup does not hold that key. Keep a copy of it, apart from your backups.');
  return 0;
}
