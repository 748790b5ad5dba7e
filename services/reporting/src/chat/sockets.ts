import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database, type Channel } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { Log } from '@inquest/runtime';
import type { Incoming } from '../channels/kind';
import { Links } from '../channels/links';
import { askedPauseMs } from '../delivery/retry';
import { Inbox } from './inbox';

const LONGEST_PAUSE_MS = 60_000;

interface Socket {
  closing: AbortController;
  state: Pick<Channel, 'listening' | 'socketError'>;
}

/** Keeps one socket open for each chat app, on the replica that leads. Slack allows an app only ten. */
@Injectable()
export class Sockets {
  private readonly sockets = new Map<string, Socket>();

  constructor(
    private readonly db: Database,
    private readonly links: Links,
    private readonly inbox: Inbox,
    private readonly log: Log,
  ) {}

  @Every(2000)
  async follow(leading: AbortSignal): Promise<void> {
    const channels = await this.db.acrossWorkspaces.channel.findMany({ where: { enabled: true, app: { not: null } } });
    leading.throwIfAborted();
    leading.onabort = () => this.closeAllBut(new Set());
    const keyed = channels.map((channel) => ({ channel, key: this.keyOf(channel) }));
    this.closeAllBut(new Set(keyed.map(({ key }) => key)));
    const states = keyed.map(({ channel, key }) => ({ channel, data: this.socketOf(key, channel).state }));
    for (const { channel, data } of states) {
      const { workspaceId, id, listening, socketError } = channel;
      if (data.listening !== listening || data.socketError !== socketError)
        await this.db.prisma.channel.updateMany({ where: { workspaceId, id }, data });
    }
  }

  private keyOf(channel: Channel): string {
    const { kind, link } = this.links.open(channel);
    const secrets = kind.fields.filter(({ secret }) => secret).map(({ name }) => link.settings[name]);
    return JSON.stringify([channel.app, channel.privileged, secrets]);
  }

  private closeAllBut(keys: Set<string>): void {
    for (const [key, { closing }] of this.sockets) {
      if (keys.has(key)) continue;
      closing.abort();
      this.sockets.delete(key);
    }
  }

  private socketOf(key: string, channel: Channel): Socket {
    let socket = this.sockets.get(key);
    if (!socket) {
      socket = { closing: new AbortController(), state: { listening: false, socketError: null } };
      this.sockets.set(key, socket);
      void this.keepOpen(channel, socket);
    }
    return socket;
  }

  private async keepOpen(channel: Channel, socket: Socket): Promise<void> {
    const { signal } = socket.closing;
    const { kind, link, explain } = this.links.open(channel);
    const { app } = channel;
    const { chat } = kind;
    if (!app || !chat) return;
    const listener = {
      opened: () => void (socket.state = { listening: true, socketError: null }),
      receive: (incoming: Incoming) =>
        this.inbox.receive(app, incoming).catch((err: unknown) => {
          this.log.warn({ err }, 'Cannot store a chat event, so it is not acknowledged');
          throw err;
        }),
    };
    for (let failures = 0; !signal.aborted;) {
      const started = Date.now();
      const error = await chat.listen({ ...link, signal }, listener).catch((failure: unknown) => failure);
      socket.state = { listening: false, socketError: error ? explain(error) : null };
      // A socket that stayed open for a while is replaced without a pause.
      failures = Date.now() - started > LONGEST_PAUSE_MS ? 0 : failures + 1;
      const pauseMs = askedPauseMs(error) ?? Math.min(250 * (2 ** failures - 1), LONGEST_PAUSE_MS);
      await sleep(pauseMs, null, { signal }).catch(() => undefined);
    }
  }
}
