import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Registers something that was started, so that it is stopped at the end. */
export type Keep = <Started extends { stop(): unknown }>(started: Started) => Started;

/** Makes a folder that is deleted at the end. */
export function scratchFolder(keep: Keep): string {
  const folder = mkdtempSync(join(tmpdir(), 'inquest-demo-'));
  keep({ stop: () => rmSync(folder, { recursive: true, force: true }) });
  return folder;
}
