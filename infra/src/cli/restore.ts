import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { restore } from '../backup/backup';
import { UsageError } from './command';

export const usage = `Usage: inquest restore <backup folder> [--key-file <file> | --without-key]

Loads a backup, whole or not at all, into a new INQUEST_DATA_DIR or an empty database at DATABASE_URL.
It never overwrites anything. It needs the secret key that the backup was made with, in INQUEST_SECRET_KEY or a file.

  --key-file <file>  A copy of the old data folder's secret-key. The new data folder keeps it from then on
  --without-key      If the key is lost: restores everything, but stored credentials must be entered again`;

export async function run(args: string[]): Promise<number> {
  const options = { 'key-file': { type: 'string' }, 'without-key': { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [folder, ...rest] = positionals;
  if (!folder || rest.length > 0) throw new UsageError('Name one backup.');
  await restore(process.env, resolve(folder), { keyFile: values['key-file'], withoutKey: values['without-key'] });
  console.log('Restored. Start Inquest with the same settings.');
  if (values['without-key'])
    console.log(
      'Then add your connections and channels again, and enter the credentials of sources, senders and models.',
    );
  return 0;
}
