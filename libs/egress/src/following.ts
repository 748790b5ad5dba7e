import { setMaxListeners } from 'node:events';

export interface Following {
  signal: AbortSignal;
  release(): void;
}

/**
 * Makes a signal that aborts when any of these does, until it is released. SDKs and `fetch` never remove their
 * listeners. Those would pile up on a long-lived signal, and Node 20 never frees an `AbortSignal.any` that has a
 * listener.
 */
export function following(...given: (AbortSignal | null | undefined)[]): Following {
  const own = new AbortController();
  const sources = given.filter((source) => !!source);
  const abort = (): void => own.abort(sources.find((source) => source.aborted)?.reason);
  for (const source of sources) {
    setMaxListeners(0, source);
    source.addEventListener('abort', abort);
    if (source.aborted) abort();
  }
  return { signal: own.signal, release: () => sources.forEach((source) => source.removeEventListener('abort', abort)) };
}
