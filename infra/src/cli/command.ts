/** Each command is a module that exports this. To add one, list it in main.ts. */
export interface Command {
  /** It is printed for `--help`, and after a wrong argument. */
  usage?: string;
  /** Gives the exit code. An error's message is printed without its stack. */
  run(args: string[]): Promise<number>;
}

export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** npm forwards the Ctrl-C that the terminal has already sent, so signals within this time count as one. */
const ECHO_MS = 1000;

/** Aborts on the first signal to stop. A later one ends the process at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  let first = Infinity;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      if (Date.now() - first > ECHO_MS) process.exit(1);
      first = Math.min(first, Date.now());
      controller.abort();
    });
  }
  return controller.signal;
}

export async function untilAborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
}
