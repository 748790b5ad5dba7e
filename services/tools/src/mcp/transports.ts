import {
  ProtocolErrorCode,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { DEFAULT_INHERITED_ENV_VARS, StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { following, type Fetch } from '@inquest/egress';
import type { Program } from '../connections/connection';

export const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;
export const CUT_OFF = 'The server closed the connection before it had answered.';
const KEPT_STDERR = 4000;

export function stdioTransport(
  { command, args, env, inheritEnv }: Program,
  onStderr: (tail: string) => void,
): Transport {
  // The SDK passes some environment variables by default, unless they are set to undefined.
  const withheld = DEFAULT_INHERITED_ENV_VARS.map((name) => [name, undefined]);
  const inherited = inheritEnv.map((name) => [name, process.env[name]]);
  const transport = new StdioClientTransport({
    command,
    args,
    env: { ...Object.fromEntries([...withheld, ...inherited]), ...env },
    stderr: 'pipe',
    maxBufferSize: MAX_MESSAGE_BYTES,
  });
  let tail = '';
  transport.stderr?.on('data', (chunk: Buffer) => onStderr((tail = (tail + chunk.toString()).slice(-KEPT_STDERR))));
  return transport;
}

/**
 * Limits the size of each reply. A GET is a stream that lasts for the whole session, so there the limit applies to each
 * event.
 */
function capped(fetch: Fetch, onOversized: () => void): Fetch {
  return async (input, init) => {
    const { signal, release } = following(init?.signal);
    const response = await fetch(input, { ...init, signal }).catch((error: unknown) => {
      release();
      throw error;
    });
    const declared = response.headers.has('content-encoding') ? null : response.headers.get('content-length');
    if (!response.body || (declared && Number(declared) <= MAX_MESSAGE_BYTES)) {
      release();
      return response;
    }
    const lasting = (init?.method ?? 'GET') === 'GET';
    const reader = (response.body as ReadableStream<Uint8Array>).getReader();
    reader.closed.then(release, release);
    let size = 0;
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { value } = await reader.read();
        if (!value) return controller.close();
        size = lasting && /\n\r?\n/.test(Buffer.from(value).toString('latin1')) ? 0 : size + value.length;
        if (size <= MAX_MESSAGE_BYTES) return controller.enqueue(value);
        onOversized();
        controller.close();
        await reader.cancel();
      },
      cancel: (reason) => reader.cancel(reason),
    });
    return new Response(body, { status: response.status, statusText: response.statusText, headers: response.headers });
  };
}

/**
 * Fails a request as soon as its stream ends, as when the server dies during a call. The SDK would wait until the
 * deadline.
 */
class Streamable extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!('method' in message && 'id' in message) || !message.method.startsWith('tools/'))
      return super.send(message, options);
    // The SDK ignores this error if the request has already been answered.
    const error = { code: ProtocolErrorCode.InternalError, message: CUT_OFF };
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}

export function httpTransport(kind: 'http' | 'sse', url: string, fetch: Fetch, onOversized: () => void): Transport {
  const options = { fetch: capped(fetch, onOversized) };
  return kind === 'sse' ? new SSEClientTransport(new URL(url), options) : new Streamable(new URL(url), options);
}
