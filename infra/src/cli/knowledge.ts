import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { DOCUMENT_TYPES } from '@inquest/contracts/formats';
import { UsageError } from './command';
import { readFolder } from './knowledge-folder';
import { baseNamed, mirror } from './knowledge-sync';
import { REMOTE_USAGE, remoteClient } from './remote';
import { harmless } from './terminal';

export const usage = `Usage: inquest knowledge sync <folder> [options]

Mirrors a folder's Markdown, text, HTML, PDF and DOCX files into a knowledge base: adds, updates, removes, and skips
what is unchanged. It removes only documents that a sync added. It exits with 1 if a file could not be indexed.

  --base <name or id>  The knowledge base, made if there is none. By default, the folder's name
  --type <type>        runbook (the default), case or general
  --dry-run            Says what would change, and changes nothing

${REMOTE_USAGE}`;

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      base: { type: 'string' },
      type: { type: 'string', default: 'runbook' },
      'dry-run': { type: 'boolean', default: false },
    },
  });
  const [action, folder, ...extra] = positionals;
  if (action !== 'sync' || !folder || extra.length) throw new UsageError('Name one folder to sync.');
  const type = DOCUMENT_TYPES.find((name) => name === values.type);
  if (!type) throw new UsageError(`There is no type "${values.type}".`);
  const client = remoteClient();

  const files = readFolder(folder);
  // A wrong path or a failed checkout must not empty the base.
  if (!files.length) throw new Error(`${folder} has no documents, so nothing was changed.`);
  const dryRun = values['dry-run'];
  const baseId = await baseNamed(client, values.base ?? basename(resolve(folder)), dryRun);
  const { added, updated, removed, unchanged, failed, hidden } = await mirror(client, baseId, files, { type, dryRun });

  const changes = Object.entries({ added, updated, removed }).flatMap(([verb, names]) =>
    names.map((name) => harmless(verb.padEnd(8) + name)),
  );
  if (changes.length) console.log(changes.join('\n'));
  for (const { name, line, text } of hidden) console.error(harmless(`hidden  ${name}:${line}: ${text}`));
  for (const { name, error } of failed) console.error(harmless(`failed  ${name}: ${error}`));
  const counts = `${added.length} added, ${updated.length} updated, ${removed.length} removed, ${unchanged} unchanged, ${failed.length} failed`;
  console.log(dryRun ? `Dry run: ${counts}` : counts);
  return failed.length ? 1 : 0;
}
