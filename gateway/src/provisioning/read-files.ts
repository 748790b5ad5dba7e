import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Parsed } from './parse-file';
import { identityOf, SECTIONS, type Entry } from './sections';

const MAX_BYTES = 2 ** 20;
const ORDER = [...Object.keys(SECTIONS), 'incidentRules', 'declarations'];

function filesAt(path: string): string[] {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new Error(`There is no file or folder ${path} to provision from.`);
  if (!found.isDirectory()) return [path];
  // Editors and Kubernetes keep hidden copies beside the real files.
  const names = readdirSync(path).filter((name) => /^[^.].*\.ya?ml$/i.test(name));
  return names.sort().map((name) => join(path, name));
}

function repeated(entries: Entry[]): string[] {
  const first = new Map<string, Entry>();
  return entries.flatMap((entry) => {
    const key = JSON.stringify([entry.workspace, entry.section, identityOf(entry.fields)]);
    const earlier = first.get(key);
    if (earlier) return [`${entry.locate()}: this is also given at ${earlier.locate()}`];
    first.set(key, entry);
    return [];
  });
}

/** Deletions come last and in reverse order, so that nothing is deleted while something still refers to it. */
function rankOf({ section, fields }: Entry): number {
  return fields.absent ? 2 * ORDER.length - ORDER.indexOf(section) : ORDER.indexOf(section);
}

/** Gives the entries in the order in which to apply them, or throws with every fault that the files have. */
export async function readProvisioning(path: string, env: NodeJS.ProcessEnv): Promise<Entry[]> {
  const { parseFile } = await import('./parse-file');
  const files = filesAt(path).map((file): Parsed => {
    if (statSync(file).size > MAX_BYTES) return { entries: [], faults: [`${file}: a file may have at most 1 MB`] };
    const bytes = readFileSync(file);
    if (!isUtf8(bytes) || bytes.includes(0)) return { entries: [], faults: [`${file}: save this file as UTF-8`] };
    return parseFile(file, new TextDecoder().decode(bytes), env);
  });
  const entries = files.flatMap((file) => file.entries);
  const faults = [...files.flatMap((file) => file.faults), ...repeated(entries)];
  if (faults.length) throw new Error(faults.join('\n'));
  return entries.sort((a, b) => rankOf(a) - rankOf(b));
}
