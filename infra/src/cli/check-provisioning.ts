import { parseArgs } from 'node:util';
import { UsageError } from './command';

export const usage = `Usage: inquest check-provisioning <file or folder>

Reads the files as the gateway does at its start, with the variables of this environment, and lists what they ask for.`;

export async function run(args: string[]): Promise<number> {
  const [path, ...rest] = parseArgs({ args, allowPositionals: true }).positionals;
  if (!path || rest.length) throw new UsageError('Name one file or folder.');
  const { readProvisioning } = await import('@inquest/gateway');
  const entries = await readProvisioning(path, process.env);
  for (const { section, fields } of entries)
    console.log([section, fields.name, fields.absent && '(absent)'].filter(Boolean).join(' '));
  if (!entries.length) console.log('There is nothing to provision.');
  return 0;
}
