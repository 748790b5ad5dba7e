import { setMaxListeners } from 'node:events';

/** This is just below the deadline of the operations that make tool calls. */
export const CALL_DEADLINE_MS = 120_000;

/**
 * Runs `work` with a signal that aborts at the deadline. If `work` ignores the signal, this rejects shortly afterwards.
 */
export async function withDeadline<Result>(
  ms: number,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => {
      const reason = new DOMException(`There was no answer within ${ms / 1000} s.`, 'TimeoutError');
      controller.abort(reason);
      timer = setTimeout(reject, 500, reason);
    }, ms);
  });
  try {
    return await Promise.race([work(controller.signal), overdue]);
  } catch (error) {
    // Cancel any other requests that the work had queued.
    controller.abort();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
