import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isExecutable } from './find';

export const shellQuote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

export const launcherFolder = (prefix: string): string => join(prefix, 'launchers');

/**
 * Writes a script for each executable that sets up what it needs to run from the cache, so that a path is all that a
 * caller has to know. Where two folders hold the same name, the later one wins.
 */
export function writeLaunchers(prefix: string, folders: string[], preamble: string[]): void {
  mkdirSync(launcherFolder(prefix), { recursive: true });
  for (const folder of folders.filter((path) => existsSync(path))) {
    for (const name of readdirSync(folder).filter((file) => isExecutable(join(folder, file)))) {
      const script = ['#!/bin/sh', ...preamble, `exec ${shellQuote(join(folder, name))} "$@"`, ''].join('\n');
      writeFileSync(join(launcherFolder(prefix), name), script, { mode: 0o755 });
    }
  }
}
