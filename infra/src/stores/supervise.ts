import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  isRunning,
  processIdentity,
  SetupError,
  startServer,
  type RunningServer,
  type ServerOptions,
} from '@inquest/programs';
import { rotateLog } from './rotate-log';

const ORPHAN_TIMEOUT_MS = 30_000;
const RESTART_PAUSE_MS = 1000;
const ROTATION_PAUSE_MS = 60_000;

export interface Store {
  url: string;
  stop(): Promise<void>;
}

interface StoreServer extends Omit<ServerOptions, 'logFile' | 'onSpawn'> {
  /** Runs when the store's previous process is known to be gone. */
  cleanUpAfter?(pid: number): void;
}

/**
 * Stops a store from an earlier start. It normally stops when Inquest is killed, but may be slow, or have lost its
 * watcher.
 */
async function stopOrphan(identity: string, { title, stopSignal = 'TERM' }: StoreServer): Promise<void> {
  const pid = parseInt(identity, 10);
  if (isRunning(identity)) process.kill(pid, `SIG${stopSignal}`);
  const deadline = Date.now() + ORPHAN_TIMEOUT_MS;
  while (isRunning(identity)) {
    if (Date.now() > deadline) {
      throw new SetupError(`The ${title} of an earlier start (pid ${pid}) does not stop. End it and try again.`);
    }
    await sleep(50);
  }
}

/** Starts a store, and starts it again whenever it dies. Gives the function that stops it for good. */
export async function supervise(dataFolder: string, server: StoreServer): Promise<() => Promise<void>> {
  const name = server.title.toLowerCase();
  const record = join(dataFolder, 'run', `${name}.process`);
  const logFile = join(dataFolder, `${name}.log`);
  let stopping = false;

  async function launch(): Promise<RunningServer> {
    const previous = existsSync(record) ? readFileSync(record, 'utf8') : '';
    if (previous) {
      await stopOrphan(previous, server);
      server.cleanUpAfter?.(parseInt(previous, 10));
    }
    const onSpawn = (pid: number): void => writeFileSync(record, processIdentity(pid) ?? '');
    return startServer({ ...server, logFile, onSpawn });
  }

  let current = launch();
  await current;

  async function keepRunning(): Promise<void> {
    while (!stopping) {
      await current.then(({ exited }) => exited).catch((error: Error) => console.error(error.message));
      if (!stopping) await sleep(RESTART_PAUSE_MS);
      if (stopping) return;
      console.error(`${server.title} stopped unexpectedly; starting it again. Its log is ${logFile}.`);
      current = launch();
    }
  }
  void keepRunning();

  const rotate = (): Promise<void> =>
    rotateLog(logFile).catch((error: Error) => console.error(`Could not rotate ${logFile}: ${error.message}`));
  await rotate();
  const rotation = setInterval(() => void rotate(), ROTATION_PAUSE_MS).unref();

  return async () => {
    stopping = true;
    clearInterval(rotation);
    await (await current.catch(() => undefined))?.stop();
  };
}
