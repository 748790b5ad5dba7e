import { parseArgs } from 'node:util';
import { migrateDatabase } from '../launch/migrate-database';
import { UsageError } from './command';

export const usage = `Usage: inquest migrate

Brings the database at DATABASE_URL up to this version, and exits. Every start does the same, so this is for an init
container or a job, where no start-up probe can end a long migration.`;

export async function run(args: string[]): Promise<number> {
  parseArgs({ args });
  if (!process.env.DATABASE_URL) throw new UsageError('Set DATABASE_URL.');
  await migrateDatabase(process.env.DATABASE_URL, console.log);
  console.log('The database is up to date.');
  return 0;
}
