import { mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRunning, processIdentity } from './identity';

export interface Lock {
  release(): void;
}

/**
 * A lock is a folder with one file, named after its holder. A rename succeeds only onto a missing or empty folder, so
 * of two processes that both clear a dead holder's file, just one gets the lock.
 */
export function tryLock(path: string): Lock | { heldBy: number } {
  const me = processIdentity(process.pid);
  if (!me) throw new Error(`Cannot lock ${path}, because the start time of this process cannot be read.`);
  const claim = mkdtempSync(`${path}-`);
  writeFileSync(join(claim, me), '');
  try {
    for (;;) {
      try {
        renameSync(claim, path);
        return { release: () => rmSync(join(path, me), { force: true }) };
      } catch (error) {
        if (!['ENOTEMPTY', 'EEXIST'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      }
      for (const holder of readdirSync(path)) {
        if (isRunning(holder)) return { heldBy: parseInt(holder, 10) };
        rmSync(join(path, holder), { force: true });
      }
    }
  } finally {
    rmSync(claim, { recursive: true, force: true });
  }
}

export async function waitForLock(path: string): Promise<Lock> {
  for (;;) {
    const lock = tryLock(path);
    if ('release' in lock) return lock;
    await sleep(250);
  }
}
