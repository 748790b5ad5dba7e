import { setTimeout as sleep } from 'node:timers/promises';
import { redact } from '@inquest/redaction';
import { EgressError, explain, statusError } from './errors';
import { following } from './following';

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

type Parameter = string | number | boolean;
export type QueryParameters = Record<string, Parameter | Parameter[] | undefined>;

export interface HttpRequest {
  /** The default is POST when there is a body, and GET otherwise. */
  method?: string;
  query?: QueryParameters;
  headers?: Record<string, string>;
  /** The body, in one of three forms. */
  json?: unknown;
  form?: QueryParameters;
  body?: string;
  signal?: AbortSignal;
  /** `manual` makes a redirect an error. */
  redirect?: 'manual';
  /** The time limit for the whole exchange. The default is 10 s, and it never exceeds the endpoint's own limit. */
  timeoutMs?: number;
  /** The size limit of the reply after decompression. The default is 16 MB. */
  maxBytes?: number;
}

export interface HttpReply {
  status: number;
  headers: Headers;
  text: string;
}

/** Wraps each request, so that a caller can apply its own limits. */
export type Gate = <Result>(request: () => Promise<Result>) => Promise<Result>;

interface Bounds {
  gate?: Gate;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** How many times a request is retried when the server is down or busy. Set this only for reads. */
  retries?: number;
}

const ERROR_BODY_BYTES = 64 * 1024;
const RETRY_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 5000;
const RETRYABLE_STATUSES = [429, 502, 503];
/** Prometheus answers 503 to a query that ran out of time, too. */
const TIMED_OUT = /"errorType": ?"timeout"|timed out|deadline exceeded/i;

/** Says how long to wait before a retry, or null for no retry. Retrying a query that timed out would only add load. */
function retryPause(error: unknown, attempt: number): number | null {
  if (!(error instanceof EgressError)) return null;
  const { fault, reply } = error;
  const isTransient = reply
    ? RETRYABLE_STATUSES.includes(reply.status) && !TIMED_OUT.test(reply.body)
    : fault === 'unreachable';
  const pause = reply?.retryAfterMs ?? RETRY_PAUSE_MS * 3 ** (attempt - 1);
  return isTransient && pause <= LONGEST_PAUSE_MS ? pause : null;
}

function append(target: URLSearchParams, parameters: QueryParameters = {}): URLSearchParams {
  for (const [name, values] of Object.entries(parameters))
    for (const value of [values ?? []].flat()) target.append(name, String(value));
  return target;
}

export async function readUpTo(response: Response, maxBytes: number): Promise<{ text: string; whole: boolean }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    chunks.push(chunk);
    if ((size += chunk.length) > maxBytes) break;
  }
  return { text: new TextDecoder().decode(Buffer.concat(chunks)), whole: size <= maxBytes };
}

/** Sends requests to one endpoint. Anything but a complete 2xx reply throws `EgressError`. */
export class Http {
  constructor(
    readonly baseUrl: string,
    private readonly fetch: Fetch,
    private readonly secrets: string[],
    private readonly bounds: Bounds = {},
  ) {}

  /** Returns a client for the same endpoint that applies these bounds to every request. */
  within(bounds: Bounds): Http {
    return new Http(this.baseUrl, this.fetch, this.secrets, { ...this.bounds, ...bounds });
  }

  /** Returns a client for another path of the same server, with the same credentials and bounds. */
  at(baseUrl: string): Http {
    return new Http(baseUrl, this.fetch, this.secrets, this.bounds);
  }

  /**
   * Appends `path` to the endpoint's own path, and keeps the endpoint's query. An empty path calls the address as it
   * is.
   */
  async request(path: string, request: HttpRequest = {}): Promise<HttpReply> {
    // Escaping leaves dots alone, so a name of `..` would climb out of the path that the caller meant.
    if (/\/(?:\.|%2e){1,2}(?:\/|$)/i.test(path)) throw new EgressError('refused', `${path} is not a valid path.`);
    const url = new URL(this.baseUrl);
    if (path) url.pathname = url.pathname.replace(/\/+$/, '') + path;
    append(url.searchParams, request.query);
    const { gate = (send) => send(), retries = 0, signal } = this.bounds;
    for (let attempt = 1; ; attempt++) {
      try {
        return await gate(() => this.send(url, request));
      } catch (error) {
        const pause = retryPause(error, attempt);
        if (pause === null || attempt > retries || request.signal?.aborted) throw error;
        await sleep(pause, undefined, { signal }).catch(() => Promise.reject(error));
      }
    }
  }

  async json<Reply = unknown>(path: string, request: HttpRequest = {}): Promise<Reply> {
    return (await this.jsonWithHeaders<Reply>(path, request)).body;
  }

  async jsonWithHeaders<Reply>(path: string, request: HttpRequest = {}): Promise<{ headers: Headers; body: Reply }> {
    const { text, headers } = await this.request(path, {
      ...request,
      headers: { accept: 'application/json', ...request.headers },
    });
    try {
      return { headers, body: JSON.parse(text) as Reply };
    } catch {
      const what = /^\s*</.test(text) ? 'a web page' : 'something else';
      throw new EgressError(
        'malformed',
        `${new URL(this.baseUrl).host} answered with ${what} where JSON was expected. Check the address, and that no sign-in page is in the way.`,
      );
    }
  }

  private async send(url: URL, request: HttpRequest): Promise<HttpReply> {
    const { json, form, maxBytes = 16 * 1024 * 1024 } = request;
    const allowedMs = this.bounds.timeoutMs;
    const timeoutMs = Math.min(request.timeoutMs ?? allowedMs ?? 10_000, allowedMs ?? Infinity);
    const body =
      json !== undefined ? JSON.stringify(json) : form ? append(new URLSearchParams(), form).toString() : request.body;
    const type = form ? 'application/x-www-form-urlencoded' : 'application/json';
    const headers = new Headers(request.headers);
    if (body !== undefined && !headers.has('content-type')) headers.set('content-type', type);
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), timeoutMs);
    const { signal, release } = following(deadline.signal, request.signal, this.bounds.signal);
    try {
      const method = request.method ?? (body === undefined ? 'GET' : 'POST');
      const response = await this.fetch(url, {
        method,
        headers,
        body: body ?? null,
        signal,
        redirect: request.redirect,
      });
      const { text, whole } = await readUpTo(response, response.ok ? maxBytes : ERROR_BODY_BYTES);
      if (!response.ok) throw statusError(url, response, redact(text, this.secrets));
      if (!whole) throw new EgressError('too_large', `${url.host} sent more than the limit of ${maxBytes} bytes.`);
      return { status: response.status, headers: response.headers, text };
    } catch (error) {
      if (deadline.signal.aborted)
        throw new EgressError('timeout', `${url.host} did not answer within ${timeoutMs / 1000} s.`);
      throw explain(error, url);
    } finally {
      clearTimeout(timer);
      release();
    }
  }
}
