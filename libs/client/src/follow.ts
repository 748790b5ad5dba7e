import { createParser } from 'eventsource-parser';
import type { DiagnosticEvent } from '@inquest/contracts';
import { ApiError, request, type ClientOptions } from './transport';

export interface FollowOptions {
  /** The sequence number of the last event that the caller has seen. */
  after?: number;
  signal?: AbortSignal;
  onConnection?: (connected: boolean) => void;
}

export interface SequencedEvent {
  /** It is null for a delta, which is a piece of text that is not stored. */
  sequence: number | null;
  event: DiagnosticEvent;
}

/** The server sends a comment every 15 s, so a longer silence is a connection that died unnoticed. */
const SILENCE_MS = 45_000;
const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Yields a diagnosis's events, each once and in order, until it has nothing more running or `signal` aborts.
 * It reconnects after any failure except a 4xx refusal, whereas `EventSource` would give up for good on a 502.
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
      if (!response.body) throw new Error('The event stream has no body.');
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let completed = false;
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        clearTimeout(silence);
        silence = setTimeout(close, SILENCE_MS);
        parser.feed(chunk.value);
        for (const item of received.splice(0)) {
          after = item.sequence ?? after;
          failures = 0;
          completed = item.event.type === 'complete';
          yield item;
        }
      }
      // Another run may follow the one that just ended, so reconnect with no pause. The server answers 204 if there is
      // none.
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
