import { parseArgs } from 'node:util';
import { rotateGivenKey, rotateKeptKey } from '../rotation/rotate-key';

export const usage = `Usage: inquest rotate-key

Encrypts every stored credential under a new key. It is safe to interrupt, and to run again.

If the key is kept in the data folder: stop Inquest, and run this. It makes the new key.
If you set INQUEST_SECRET_KEY: first run Inquest with the new key there and the old one in INQUEST_SECOND_SECRET_KEY,
then run this with the same settings.`;

export async function run(args: string[]): Promise<number> {
  parseArgs({ args });
  const isGiven = Boolean(process.env.INQUEST_SECRET_KEY);
  const { changed, unreadable } = await (isGiven ? rotateGivenKey : rotateKeptKey)(process.env);
  console.log(`Values encrypted under the new key: ${changed}.`);
  if (unreadable.length) {
    console.error(`Neither key opens these, so they were left as they are:\n${unreadable.join('\n')}`);
    return 1;
  }
  console.log(
    isGiven
      ? 'Nothing needs the old key now but older backups. Unset INQUEST_SECOND_SECRET_KEY.'
      : 'The data folder keeps the new key in secret-key: copy it to where you keep secrets, since new backups need it.\nOlder backups need the old key, which is now in secret-key.retired-<its fingerprint>.',
  );
  return 0;
}
