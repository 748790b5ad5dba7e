import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { formatOfName } from '@inquest/contracts';

export interface LocalFile {
  /** Its path within the folder, the same on every system. */
  name: string;
  path: string;
  size: number;
  sha256: string;
}

/** Hidden files, Word's lock files, and folders that tools fill. */
const IGNORED = /^(\.|~\$|node_modules$|__MACOSX$)/;

/** The documents in a folder and below it. Links are not followed, so nothing from outside the folder is sent. */
export async function readFolder(folder: string, prefix = ''): Promise<LocalFile[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: NodeJS.ErrnoException) => {
    throw ['ENOENT', 'ENOTDIR'].includes(error.code!) ? new Error(`${folder} is not a folder.`) : error;
  });
  const files: LocalFile[][] = [];
  for (const entry of entries.filter(({ name }) => !IGNORED.test(name))) {
    const [path, name] = [join(folder, entry.name), prefix + entry.name.normalize('NFC')];
    if (entry.isDirectory()) files.push(await readFolder(path, `${name}/`));
    if (!entry.isFile() || !formatOfName(name)) continue;
    const hash = createHash('sha256');
    await pipeline(createReadStream(path), hash);
    files.push([{ name: name.trim(), path, size: (await stat(path)).size, sha256: hash.digest('hex') }]);
  }
  return files.flat();
}
