import { spawn } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../setup-error';
import { lastLines } from './run';
import type { User } from './user';

const READY_TIMEOUT_MS = 90_000;
const STOP_TIMEOUT_MS = 20_000;

/**
 * This script starts a watcher and then execs the server. The watcher stops the server when standard input closes,
 * which happens however the parent ends, even by `kill -9`. It is forked twice because Postgres objects to unknown
 * children.
 */
const WITH_WATCHER = 'signal=$1; shift; exec 3<&0; ( (read _ <&3; kill -s "$signal" 0) & ); exec "$@" </dev/null 3<&-';

export interface ServerOptions {
  title: string;
  command: string;
  args: string[];
  /** Standard output and standard error are both appended to this file. */
  logFile: string;
  /** It is polled until it resolves to true. An error counts as false. */
  isReady(): Promise<boolean>;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  user?: User;
  /** An open file or folder that it gets as descriptor 4. */
  descriptor?: number;
  stopSignal?: 'TERM' | 'INT';
  /** Receives the pid before the server is ready. */
  onSpawn?(pid: number): void;
}

export interface RunningServer {
  pid: number;
  /** Settles when the process ends, for any reason. */
  exited: Promise<void>;
  stop(): Promise<void>;
}

/** Says whether a URL answers with a success. Use it for `isReady`. */
export async function answers(url: string): Promise<boolean> {
  const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
  await response.arrayBuffer();
  return response.ok;
}

/** Starts a server that never outlives this process, and waits until it is ready. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { stopSignal = 'TERM' } = options;
  const log = openSync(options.logFile, 'a', 0o600);
  // It runs in its own session, so Ctrl-C does not reach it and its clients can finish first.
  const child = spawn('/bin/sh', ['-c', WITH_WATCHER, 'sh', stopSignal, options.command, ...options.args], {
    detached: true,
    stdio: ['pipe', log, log, 'ignore', options.descriptor ?? 'ignore'],
    cwd: options.cwd ?? '/',
    env: { ...process.env, ...options.env },
    ...options.user,
  });
  closeSync(log);
  await new Promise((resolve, reject) => child.once('spawn', resolve).once('error', reject));
  const { pid } = child;
  if (pid === undefined) throw new SetupError(`${options.title} could not be started.`);
  options.onSpawn?.(pid);

  let ended = false;
  const exited = new Promise<void>((resolve) => child.once('exit', () => resolve())).then(() => void (ended = true));
  async function stop(): Promise<void> {
    child.kill(`SIG${stopSignal}`);
    const killTimer = setTimeout(() => child.kill('SIGKILL'), STOP_TIMEOUT_MS);
    await exited;
    clearTimeout(killTimer);
  }

  const deadline = Date.now() + READY_TIMEOUT_MS;
  for (let pause = 10; !(await options.isReady().catch(() => false)); pause = Math.min(pause * 1.2, 250)) {
    if (ended || Date.now() > deadline) {
      const problem = ended ? 'stopped while starting' : `was not ready within ${READY_TIMEOUT_MS / 1000} s`;
      await stop();
      const said = lastLines(readFileSync(options.logFile, 'utf8'));
      throw new SetupError(`${options.title} ${problem}. The end of ${options.logFile}:\n${said}`);
    }
    await sleep(pause);
  }
  return { pid, exited, stop };
}
