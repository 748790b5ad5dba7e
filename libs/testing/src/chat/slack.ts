import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { WebSocket } from 'ws';
import { ChatServer, latestVersionOf, type Answer, type ChatMessage } from './chat-server';

interface Text {
  type: string;
  text: string;
}
interface Block {
  type: string;
  block_id?: string;
  text?: Text;
  elements?: { type: string; text: Text | string; action_id?: string; value?: string; url?: string }[];
}

const fits = (text: Text | undefined, max: number): boolean => !!text?.text && text.text.length <= max;
const RULES: Record<string, (block: Block) => boolean> = {
  header: ({ text }) => text?.type === 'plain_text' && fits(text, 150),
  section: ({ text }) => fits(text, 3000),
  context: ({ elements = [] }) =>
    elements.length > 0 && elements.length <= 10 && elements.every((each) => fits(each as Text, 3000)),
  actions: ({ elements = [] }) =>
    elements.length > 0 &&
    elements.length <= 25 &&
    new Set(elements.map(({ action_id: id }) => id)).size === elements.length &&
    elements.every(
      ({ text, url = '', value = '' }) => fits(text as Text, 75) && url.length <= 3000 && value.length <= 2000,
    ),
};

/** The error with which Slack would refuse these blocks. */
export function slackRefusal(blocks: Block[]): string | null {
  if (
    blocks.length > 50 ||
    !blocks.every((block) => RULES[block.type]?.(block) && (block.block_id ?? '').length <= 255)
  )
    return 'invalid_blocks';
  return JSON.stringify(blocks).length > 13_000 ? 'msg_blocks_too_long' : null;
}

const refuse = (error: string): Answer => ({ body: { ok: false, error } });
const blocksOf = (message: ChatMessage): Block[] =>
  (JSON.parse(latestVersionOf(message)) as { blocks: Block[] }).blocks;

/** Slack's Web API and Socket Mode, for one app whose bot is in every channel that starts with `C`. */
export class FakeSlack extends ChatServer {
  private readonly botToken = `xoxb-1-${randomUUID()}`;
  private readonly appToken = `xapp-1-A0APP-1-${randomUUID()}`;

  /** The error that every read of a conversation gets. */
  readRefusal?: string;

  settings(channel: string): Record<string, string> {
    return { url: `${this.url}/api`, botToken: this.botToken, appToken: this.appToken, channel };
  }

  /** Presses a button. Once the event is acknowledged, it resolves to a function that delivers the event again. */
  press(message: ChatMessage, user: string, label: string): Promise<() => Promise<unknown>> {
    const button = blocksOf(message)
      .flatMap(({ elements = [] }) => elements)
      .find(({ value, text }) => value && (text as Text).text.startsWith(label));
    if (!button) throw new Error(`The message has no button "${label}".`);
    return this.deliver('interactive', {
      type: 'block_actions',
      user: { id: user },
      container: { type: 'message', channel_id: message.to, message_ts: message.id },
      actions: [{ ...button, action_ts: this.newTs() }],
    });
  }

  say(card: ChatMessage, user: string, typed: string, extra: object = {}): Promise<() => Promise<unknown>> {
    const text = typed.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    const event = { type: 'message', channel: card.to, thread_ts: card.id, ts: this.newTs(), user, text, ...extra };
    return this.deliver('events_api', { type: 'event_callback', event_id: `Ev${this.nextNumber()}`, event });
  }

  /** Says that this socket will soon be replaced, and leaves it open until then. */
  warn(socket: WebSocket): void {
    socket.send(JSON.stringify({ type: 'disconnect', reason: 'warning', debug_info: { host: 'wss-1' } }));
  }

  protected isPost({ url }: IncomingMessage): boolean {
    return url === '/api/chat.postMessage';
  }

  protected rateLimited(seconds: number): Answer {
    return { ...refuse('ratelimited'), status: 429, headers: { 'retry-after': String(seconds) } };
  }

  protected greet(socket: WebSocket): void {
    socket.on('message', (data: Buffer) =>
      this.acknowledge((JSON.parse(String(data)) as { envelope_id: string }).envelope_id),
    );
    socket.send(
      JSON.stringify({ type: 'hello', num_connections: this.sockets.length, connection_info: { app_id: 'A0APP' } }),
    );
  }

  protected answer({ url = '/', headers }: IncomingMessage, body: string): Answer {
    const method = url.replace('/api/', '');
    const opening = method === 'apps.connections.open';
    const token = headers.authorization?.replace('Bearer ', '');
    if (token !== this.botToken && token !== this.appToken) return refuse(token ? 'invalid_auth' : 'not_authed');
    if (opening !== (token === this.appToken)) return refuse('not_allowed_token_type');
    if (opening) return { body: { ok: true, url: this.newSocketUrl() } };
    const form = Object.fromEntries(new URLSearchParams(body));
    if (!form.channel?.startsWith('C')) return refuse('not_in_channel');
    if (method.startsWith('chat.')) return this.write(method, form.channel, form);
    if (!['conversations.history', 'conversations.replies'].includes(method)) return refuse('unknown_method');
    if (this.readRefusal) return refuse(this.readRefusal);
    const listed = this.messages.filter(
      ({ id, to, threadId }) => to === form.channel && threadId === form.ts && +id > +(form.oldest ?? 0),
    );
    // A page may be shorter than was asked for.
    const at = Number(form.cursor ?? 0);
    const messages = listed.slice(at, at + 1).map((message) => ({ ts: message.id, blocks: blocksOf(message) }));
    return { body: { ok: true, messages, response_metadata: { next_cursor: listed[at + 1] ? String(at + 1) : '' } } };
  }

  private write(
    method: string,
    channel: string,
    { ts, thread_ts: threadId, user, text, blocks = '[]' }: Record<string, string>,
  ): Answer {
    const content = { text, blocks: JSON.parse(blocks) as Block[] };
    const refusal = slackRefusal(content.blocks);
    if (refusal) return refuse(refusal);
    if (method !== 'chat.update')
      this.messages.push({ id: (ts = this.newTs()), to: user ?? channel, threadId, versions: [] });
    const message = this.messages.find(({ id, to }) => id === ts && to === (user ?? channel));
    if (!message) return refuse('message_not_found');
    message.versions.push(JSON.stringify(content));
    // Slack also sends an app its own replies in a thread.
    if (method === 'chat.postMessage' && threadId)
      void this.say({ ...message, id: threadId }, 'UBOT', text ?? '', { bot_id: 'B1' }).catch(() => undefined);
    return { body: { ok: true, channel, ts } };
  }

  private newTs(): string {
    return `${Math.floor(Date.now() / 1000)}.${String(this.nextNumber()).padStart(6, '0')}`;
  }

  private async deliver(type: string, payload: object, attempt = 0): Promise<() => Promise<unknown>> {
    const id = randomUUID();
    await this.push(id, JSON.stringify({ envelope_id: id, type, payload, retry_attempt: attempt }));
    return () => this.deliver(type, payload, attempt + 1);
  }
}

export const startSlack = (): Promise<FakeSlack> => new FakeSlack().start();
