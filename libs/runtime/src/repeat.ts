import { setTimeout as sleep } from 'node:timers/promises';

export interface Repeating {
  /** Resolves once the round in progress has ended. */
  stop(): Promise<void>;
}

/** Runs `work` now and again after each pause, so that rounds never overlap. */
export function repeat(
  pauseMs: number,
  work: (signal: AbortSignal) => Promise<unknown>,
  onError: (error: unknown) => void,
): Repeating {
  const stopping = new AbortController();
  const { signal } = stopping;
  const done = (async () => {
    while (!signal.aborted) {
      await work(signal).catch((error: unknown) => signal.aborted || onError(error));
      await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
    }
  })();
  return {
    stop: () => {
      stopping.abort();
      return done;
    },
  };
}
