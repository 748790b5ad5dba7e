import { execFile, type ExecFileOptions } from 'node:child_process';
import { basename } from 'node:path';

export const lastLines = (text: string): string => text.trim().split('\n').slice(-15).join('\n');

/** Runs a command to its end, and resolves to its output. If it fails, the error quotes its last lines. */
export function run(command: string, args: string[], options: ExecFileOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(command, args, { maxBuffer: 64 << 20, ...options, encoding: 'utf8' }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      reject(new Error(`${basename(command)} failed: ${lastLines(stderr || stdout || error.message)}`));
    }).stdin?.end();
  });
}
