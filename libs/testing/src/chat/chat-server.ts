import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { WebSocketServer, WebSocket } from 'ws';
import { eventually } from '../eventually';

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body: object;
}

export interface ChatMessage {
  id: string;
  /** A channel, or a person for a message that only they see. */
  to: string;
  threadId?: string;
  /** Each state that it has been in, as JSON. */
  versions: string[];
}

export function latestVersionOf({ id, versions }: ChatMessage): string {
  const latest = versions.at(-1);
  if (latest === undefined) throw new Error(`The message ${id} has no content.`);
  return latest;
}

const RESEND_MS = 5000;

/** What the stand-ins for chat platforms share: a JSON API, sockets with one-time tickets, and faults on demand. */
export abstract class ChatServer {
  url = '';
  readonly messages: ChatMessage[] = [];
  /** The time at which each request to post arrived. */
  readonly postTimes: number[] = [];
  /**
   * Faults for the next posts. A number rate-limits the post for that many seconds, and `hang up` stores it but loses
   * the reply.
   */
  readonly faults: (number | 'hang up')[] = [];
  /** The address to give out for sockets, when it is not this server's. */
  socketUrl?: string;
  private readonly tickets = new Set<string>();
  private readonly waiting = new Map<string, (reply: unknown) => void>();
  private readonly http: Server = createServer();
  private readonly wss = new WebSocketServer({
    server: this.http,
    verifyClient: ({ req: { url = '' } }: { req: IncomingMessage }) => {
      const ticket = new URL(url, this.url).searchParams.get('ticket');
      return ticket !== null && this.tickets.delete(ticket);
    },
  });
  private count = 0;

  protected abstract answer(request: IncomingMessage, body: string): Answer;
  protected abstract isPost(request: IncomingMessage): boolean;
  protected abstract rateLimited(seconds: number): Answer;
  protected abstract greet(socket: WebSocket): void;

  get sockets(): WebSocket[] {
    return [...this.wss.clients];
  }

  async start(): Promise<this> {
    this.wss.on('connection', (socket) => this.greet(socket));
    this.http.on('request', (request, response) => {
      void text(request).then((sent) => {
        const fault = this.isPost(request) && this.postTimes.push(Date.now()) && this.faults.shift();
        const {
          status = 200,
          headers,
          body,
        } = typeof fault === 'number' ? this.rateLimited(fault) : this.answer(request, sent);
        if (fault === 'hang up') response.destroy();
        else response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
      });
    });
    await once(this.http.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`;
    return this;
  }

  async stop(): Promise<void> {
    for (const socket of this.sockets) socket.terminate();
    await new Promise((resolve) => this.http.close(resolve).closeAllConnections());
  }

  protected nextNumber(): number {
    return ++this.count;
  }

  protected newSocketUrl(): string {
    const ticket = `ticket${this.nextNumber()}`;
    this.tickets.add(ticket);
    return `${this.socketUrl ?? this.url.replace('http', 'ws')}/socket?device_id=1&service_id=1&ticket=${ticket}`;
  }

  /**
   * Sends on one socket, and resolves to the acknowledgement. Like the real platforms, it sends the event again while
   * there is none, since a client can miss a frame that arrives together with its handshake.
   */
  protected async push<Reply>(id: string, frame: string | Uint8Array): Promise<Reply> {
    const openSocket = (): WebSocket | undefined =>
      this.sockets.findLast(({ readyState }) => readyState === WebSocket.OPEN);
    (await eventually(openSocket)).send(frame);
    const resending = setInterval(() => openSocket()?.send(frame), RESEND_MS).unref();
    return new Promise<Reply>((resolve) => this.waiting.set(id, resolve as (reply: unknown) => void)).finally(() =>
      clearInterval(resending),
    );
  }

  protected acknowledge(id: string, reply?: unknown): void {
    this.waiting.get(id)?.(reply);
  }
}
