import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { formatOfName, MAX_DOCUMENT_BYTES } from '@inquest/contracts/formats';

export interface LocalFile {
  /** Its path within the folder, the same on every system. */
  name: string;
  path: string;
  size: number;
  /** It is null for a file that is too large to send. */
  sha256: string | null;
}

/** Matches hidden files, Word's lock files, and folders that tools generate. */
const IGNORED = /^(\.|~\$|node_modules$|__MACOSX$)/;

/** Lists the documents in a folder and its subfolders. Links are not followed, so nothing from outside it is sent. */
export function readFolder(folder: string, prefix = ''): LocalFile[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !IGNORED.test(name));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    const name = prefix + entry.name.normalize('NFC');
    if (entry.isDirectory()) return readFolder(path, `${name}/`);
    if (!entry.isFile() || !formatOfName(name)) return [];
    const { size } = statSync(path);
    const sha256 = size > MAX_DOCUMENT_BYTES ? null : createHash('sha256').update(readFileSync(path)).digest('hex');
    return { name: name.trim(), path, size, sha256 };
  });
}
