import { hasSign, isError, type Log, type WantedLog } from '@inquest/analysis/cluster';
import { isStackFrame } from '@inquest/catalogue';
import { EgressError, following } from '@inquest/egress';
import { readLog } from '../api';
import { clipped } from '../reduce/fields';
import type { Reader } from './reader';

/** This many lines are enough to reach back past the stack traces that follow an error. */
const TAIL = 400;
const SIGNS_KEPT = 20;
const ERRORS_KEPT = 5;
const LAST_KEPT = 3;
/** An unhealthy node may never answer, and the rest of the survey must not wait for it. */
const LOGS_TIMEOUT_MS = 4000;

/**
 * Keeps the lines that match a known problem. For an unhealthy container it also keeps its errors and its last lines.
 */
function linesOf(text: string, isUnhealthy: boolean): Log['lines'] {
  const lines = text.split('\n').flatMap((row) => {
    const space = row.indexOf(' ');
    const line = { time: Date.parse(row.slice(0, space)), text: clipped(row.slice(space + 1).trim()) };
    return line.time && line.text && !isStackFrame(line.text) ? [line] : [];
  });
  const kept = new Set([
    ...lines.filter((line) => hasSign(line.text)).slice(-SIGNS_KEPT),
    ...(isUnhealthy
      ? [...lines.filter((line) => isError(line.text)).slice(-ERRORS_KEPT), ...lines.slice(-LAST_KEPT)]
      : []),
  ]);
  return lines.filter((line) => kept.has(line));
}

export async function readLogs(reader: Reader, wanted: WantedLog[]): Promise<Log[]> {
  const { signal, release } = following(reader.context.signal, AbortSignal.timeout(LOGS_TIMEOUT_MS));
  const http = reader.context.http.within({ signal });
  const logs = await Promise.all(
    wanted.map(async ({ pod, container, ended, previous }): Promise<Log[]> => {
      const { namespace, name } = pod;
      const isUnhealthy = ended || !pod.ready;
      try {
        const text = await readLog({ ...reader.context, http }, { namespace, pod: name, container, previous }, TAIL);
        return [{ namespace, pod: name, container, ended, lines: linesOf(text, isUnhealthy) }];
      } catch (error) {
        const status = error instanceof EgressError ? (error.reply?.status ?? 500) : 0;
        // A container or its log may be gone by now, which is no fault of the connection.
        if (status === 403 || (isUnhealthy && status >= 500)) reader.note('pods/log', error);
        return [];
      }
    }),
  ).finally(release);
  return logs.flat().filter(({ lines }) => lines.length);
}
