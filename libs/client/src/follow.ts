import { createParser } from 'eventsource-parser';
import type { DiagnosticEvent } from '@inquest/contracts';
import { ApiError, request, type ClientOptions } from './transport';

export interface FollowOptions {
  /** The last sequence already seen. */
  after?: number;
  signal?: AbortSignal;
  onConnection?: (connected: boolean) => void;
}

export interface SequencedEvent {
  /** Null for a delta. */
  sequence: number | null;
  event: DiagnosticEvent;
}

/** The server sends a comment every 15 s, so a longer silence is a connection that died unnoticed. */
const SILENCE_MS = 45_000;
const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Yields a diagnosis's events, each once and in order, until it has nothing more running or `signal` aborts.
 * It resumes after any failure but a refusal; `EventSource` would give up for good on a 502.
 */
export async function* follow(
  client: ClientOptions,
  id: string,
  { after = 0, signal, onConnection }: FollowOptions = {},
): AsyncGenerator<SequencedEvent> {
  for (let failures = 0; !signal?.aborted; await pause(Math.min(200 * 2 ** failures++, 3000))) {
    const connection = new AbortController();
    const close = (): void => connection.abort();
    let silence = setTimeout(close, SILENCE_MS);
    signal?.addEventListener('abort', close);
    try {
      const headers = { accept: 'text/event-stream', 'last-event-id': String(after) };
      const response = await request(client, `/v1/diagnostics/${encodeURIComponent(id)}/stream`, {
        headers,
        signal: connection.signal,
      });
      onConnection?.(true);
      if (response.status === 204) return;
      const received: SequencedEvent[] = [];
      const parser = createParser({
        onEvent: (message) =>
          received.push({
            sequence: message.id ? Number(message.id) : null,
            event: JSON.parse(message.data) as DiagnosticEvent,
          }),
      });
      const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
      let completed = false;
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        clearTimeout(silence);
        silence = setTimeout(close, SILENCE_MS);
        parser.feed(chunk.value);
        for (const item of received.splice(0)) {
          [after, failures, completed] = [item.sequence ?? after, 0, item.event.type === 'complete'];
          yield item;
        }
      }
      // A stream that broke just after one run's end may have more; asking again gets a 204 if it has not.
      failures = completed ? -Infinity : Math.max(failures, 0);
    } catch (error) {
      if (error instanceof ApiError && error.status < 500 && error.status !== 429) throw error;
      if (!signal?.aborted) onConnection?.(false);
      failures = Math.max(failures, 0);
    } finally {
      clearTimeout(silence);
      signal?.removeEventListener('abort', close);
      close();
    }
  }
}
