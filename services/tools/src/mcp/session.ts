import {
  Client,
  ProtocolError,
  SdkErrorCode,
  SseError,
  type CallToolResult,
  type Transport,
} from '@modelcontextprotocol/client';
import { EgressError, type Egress } from '@inquest/egress';
import { redact } from '@inquest/redaction';
import { secretsIn, type Connection } from '../connections/connection';
import { withDeadline } from '../tool/deadline';
import type { Arguments } from '../tool/offered-tool';
import { toDefinition } from './definition';
import { ServerLost, type Definition } from './server';
import { CUT_OFF, httpTransport, MAX_MESSAGE_BYTES, stdioTransport } from './transports';

/** If a server changes a tool without a notification, that is noticed after this long, and always before a write. */
const DEFINITIONS_TTL_MS = 60_000;
const MAX_TOOLS = 1000;
const TERMINATE_TIMEOUT_MS = 1000;
const OVERSIZED_MESSAGE = `The server sent a message of more than ${MAX_MESSAGE_BYTES / 1024 / 1024} MB.`;

function statusOf(error: unknown): number | undefined {
  const { status, code } = error as { status?: number; code?: unknown };
  return status ?? (typeof code === 'number' && code >= 300 ? code : undefined);
}

const isTimeout = (error: Error & { code?: unknown }): boolean =>
  error.code === SdkErrorCode.RequestTimeout || error.name === 'TimeoutError';

/** One client of one server. A lost session never recovers, and the pool opens another. */
export class Session {
  lost = false;
  private client?: Client;
  private transport?: Transport & { terminateSession?(): Promise<void> };
  private listed: { at: number; definitions: Promise<Definition[]> } | undefined;
  private stderr = '';
  private oversized = false;
  private running = 0;

  constructor(
    private readonly connection: Connection,
    private readonly egress: Egress,
  ) {}

  async open(timeout: number): Promise<this> {
    const { program, endpoint, privileged } = this.connection.access;
    const chosen = this.connection.settings.transport;
    const overHttp = (kind: 'http' | 'sse'): Promise<void> => {
      if (!endpoint) throw new Error('This connection has neither an address nor a program.');
      const fetch = this.egress.fetch({ ...endpoint, privileged });
      const transport = httpTransport(kind, endpoint.url, fetch, () => this.closeOversized());
      return this.connect(transport, kind === 'http', timeout);
    };
    await this.use(timeout, () =>
      withDeadline(timeout, async () => {
        if (program)
          return this.connect(
            stdioTransport(program, (tail) => (this.stderr = tail)),
            true,
            timeout,
          );
        if (chosen === 'sse') return overHttp('sse');
        await overHttp('http').catch((error: unknown) => {
          if (chosen === 'http' || ![400, 404, 405].includes(statusOf(error) ?? 0)) throw error;
          return overHttp('sse').catch(() => Promise.reject(error));
        });
      }),
    ).catch((error: unknown) => {
      this.retire();
      throw error;
    });
    return this;
  }

  definitions(fresh: boolean, timeout: number): Promise<Definition[]> {
    if (this.listed && !fresh && Date.now() - this.listed.at < DEFINITIONS_TTL_MS) return this.listed.definitions;
    const definitions = this.use(timeout, async () => {
      const { tools } = await withDeadline(timeout, (signal) =>
        this.openClient().listTools(undefined, { cacheMode: 'bypass', signal }),
      );
      if (tools.length > MAX_TOOLS) throw new Error(`The server lists more than ${MAX_TOOLS} tools.`);
      return [...new Map(tools.map((tool) => [tool.name, tool])).values()].map(toDefinition);
    });
    this.listed = { at: Date.now(), definitions };
    definitions.catch(() => (this.listed = undefined));
    return definitions;
  }

  call({ tool }: Definition, args: Arguments, timeout: number, signal: AbortSignal): Promise<CallToolResult> {
    // A result that departs from its own schema is still evidence, so that schema is not checked.
    const { outputSchema, ...toolDefinition } = tool;
    return this.use(
      timeout,
      () => this.openClient().callTool({ name: tool.name, arguments: args }, { toolDefinition, timeout, signal }),
      signal,
    );
  }

  /** Takes no more calls, and closes when those under way have ended. */
  retire(): void {
    this.lost = true;
    if (!this.running) void this.end();
  }

  /** Tells the server that the session is over, so that it can free what it holds for it, and then closes. */
  async end(): Promise<void> {
    const { transport } = this;
    this.lost = true;
    this.transport = undefined;
    await withDeadline(TERMINATE_TIMEOUT_MS, async () => transport?.terminateSession?.()).catch(() => undefined);
    await this.close();
  }

  private openClient(): Client {
    if (!this.client) throw new Error('This MCP session has not been opened.');
    return this.client;
  }

  private async close(): Promise<void> {
    this.lost = true;
    await this.client?.close().catch(() => undefined);
  }

  private async connect(transport: Transport, negotiate: boolean, timeout: number): Promise<void> {
    await this.client?.close();
    const versionNegotiation = negotiate ? ({ mode: 'auto', probe: { timeoutMs: timeout / 2 } } as const) : {};
    const client = (this.client = new Client({ name: 'inquest', version: '1' }, { versionNegotiation }));
    client.setNotificationHandler('notifications/tools/list_changed', () => void (this.listed = undefined));
    client.onerror = (error) => {
      if (/exceeded maximum size/i.test(error.message)) this.closeOversized();
      // The older transport would reconnect by itself, into a session that was never initialised.
      else if (error instanceof SseError && client.getServerVersion()) void this.close();
    };
    this.transport = transport;
    await client.connect(transport, { timeout });
    client.onclose = () => (this.lost = true);
  }

  private closeOversized(): void {
    this.oversized = true;
    void this.close();
  }

  private async use<Result>(timeout: number, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    this.running++;
    try {
      return await work();
    } catch (error) {
      // In these three cases the session still works, and a new one would only add to the server's load.
      if (error instanceof ProtocolError && !error.message.endsWith(CUT_OFF)) throw error;
      signal?.throwIfAborted();
      if (statusOf(error) === 429)
        throw new EgressError('status', "The server answered 429. Lower the connection's limits.", {
          status: 429,
          body: '',
          retryAfterMs: null,
        });
      this.lost = true;
      throw new ServerLost(this.describe(error as Error, timeout), !this.oversized && !isTimeout(error as Error));
    } finally {
      this.running--;
      if (this.lost) this.retire();
    }
  }

  private describe(error: Error & { code?: unknown }, timeout: number): string {
    if (this.oversized) return OVERSIZED_MESSAGE;
    for (let cause: unknown = error; cause; cause = (cause as Error).cause ?? (cause as { data?: Error }).data?.cause)
      if (cause instanceof EgressError) return cause.message;
    const { access } = this.connection;
    const status = statusOf(error);
    if (status === 401 || status === 403 || error.name === 'UnauthorizedError')
      return `The server answered ${status ?? 401}. The credentials are missing or wrong.`;
    if (status === 404 || status === 405)
      return `The server answered ${status}. Check the path, which often ends in /mcp or /sse.`;
    if (error.code === 'ENOENT') return `The program ${access.program?.command} was not found.`;
    if (isTimeout(error)) return `The server did not answer within ${timeout / 1000} s.`;
    const printed = redact(this.stderr, secretsIn(access)).trim().slice(-300);
    const said = redact(error.message, secretsIn(access));
    return printed ? `${said}. The program printed: ${printed}` : said;
  }
}
