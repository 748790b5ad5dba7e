import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import type { Program } from './catalogue';

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export const pathFolders = (): string[] => (process.env.PATH ?? '').split(delimiter).filter(Boolean);

export const isOnPath = (command: string): boolean =>
  pathFolders().some((folder) => isExecutable(join(folder, command)));

/** The folders that a pattern such as `/usr/pgsql-*` stands for, the newest version first. */
export function expandVersions(pattern: string): string[] {
  const [head = '', tail] = pattern.split('*');
  if (tail === undefined) return [pattern];
  const [parent, prefix] = head.endsWith('/') ? [head, ''] : [dirname(head), basename(head)];
  if (!existsSync(parent)) return [];
  return readdirSync(parent)
    .filter((name) => name.startsWith(prefix))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(parent, name, tail));
}

export async function findIn(folders: string[], program: Program): Promise<string | undefined> {
  const candidates = folders.flatMap((folder) => program.commands.map((command) => join(folder, command)));
  for (const path of candidates.filter(isExecutable)) {
    if (!program.accepts || (await program.accepts(path).catch(() => false))) return path;
  }
  return undefined;
}
