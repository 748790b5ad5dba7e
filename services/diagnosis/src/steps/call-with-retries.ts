import { setTimeout as sleep } from 'node:timers/promises';
import { InquestError, type OperationName, type Output, type Request } from '@inquest/contracts';
import type { Rpc } from '@inquest/rpc';
import type { ActiveRun } from './active-run';

/** About as long as a restart takes. */
const RETRY_FOR_MS = 30_000;

/**
 * Repeats an idempotent call while its service is unavailable. An error is returned and not thrown, because it is the
 * step's outcome.
 */
export async function callWithRetries<Name extends OperationName>(
  rpc: Rpc,
  { caller, signal }: ActiveRun,
  name: Name,
  input: Request<Name>,
  retryForMs = RETRY_FOR_MS,
): Promise<Output<Name> | InquestError> {
  let giveUpAt: number | undefined;
  for (;;) {
    try {
      return await rpc.call(name, input, caller, { signal });
    } catch (error) {
      if (!(error instanceof InquestError)) throw error;
      giveUpAt ??= Date.now() + retryForMs;
      if (error.code !== 'UNAVAILABLE' || Date.now() >= giveUpAt) return error;
    }
    await sleep(300, undefined, { signal });
  }
}
