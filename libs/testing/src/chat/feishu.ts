import { randomBytes, randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { parse } from 'protobufjs';
import type { WebSocket } from 'ws';
import { ChatServer, latestVersionOf, type Answer, type ChatMessage } from './chat-server';

const FRAME = parse(`syntax = "proto2";
  message Header { required string key = 1; required string value = 2; }
  message Frame {
    required uint64 sequence = 1; required uint64 log = 2; required int32 service = 3; required int32 method = 4;
    repeated Header headers = 5; optional bytes payload = 8;
  }`).root.lookupType('Frame');
const CONTROL = 0;
const DATA = 1;
const CLIENT_CONFIG = { PingInterval: 120, ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 30 };
const MESSAGES = /^\/open-apis\/im\/v1\/messages(?:\/(\w+))?(\/reply)?$/;

function encode(method: number, headers: Record<string, string>, payload: object): Uint8Array {
  const listed = Object.entries(headers).map(([key, value]) => ({ key, value }));
  return FRAME.encode({
    sequence: 0,
    log: 0,
    service: 1,
    method,
    headers: listed,
    payload: Buffer.from(JSON.stringify(payload)),
  }).finish();
}

const refuse = (code: number, msg: string, status = 400): Answer => ({ status, body: { code, msg } });

/**
 * Feishu's open API and long connection, for one app whose bot is in every group but `oc_elsewhere`. The company
 * forbids e-mail addresses in messages.
 */
export class FakeFeishu extends ChatServer {
  /** Clear it to expire the tokens that were issued. */
  readonly tokens = new Set<string>();
  /** Error codes for the next requests to write a message. */
  readonly refusals: number[] = [];
  /** Some groups have no threads. */
  threads = true;
  private readonly appId = `cli_${randomBytes(8).toString('hex')}`;
  private readonly appSecret = randomUUID();
  private readonly uuids = new Map<string, string>();

  settings(chatId: string): Record<string, string> {
    return { url: this.url, appId: this.appId, appSecret: this.appSecret, chatId };
  }

  /** Presses a button. Once the event is acknowledged, it resolves to a function that delivers the event again. */
  press(message: ChatMessage, user: string, label: string): Promise<() => Promise<unknown>> {
    const { elements } = JSON.parse(latestVersionOf(message)) as {
      elements: { actions?: { value?: object; text: { content: string } }[] }[];
    };
    const button = elements.flatMap(({ actions = [] }) => actions).find(({ text }) => text.content.startsWith(label));
    if (!button) throw new Error(`The message has no button "${label}".`);
    const { value } = button;
    const context = { open_message_id: message.id, open_chat_id: message.to };
    return this.deliver('card.action.trigger', {
      operator: { open_id: user },
      action: { tag: 'button', value },
      context,
    });
  }

  say(card: ChatMessage, user: string, text: string): Promise<() => Promise<unknown>> {
    const content = JSON.stringify({ text: `@_user_1 ${text}` });
    const message = {
      message_id: `om_${this.nextNumber()}`,
      root_id: card.id,
      chat_id: card.to,
      message_type: 'text',
      content,
    };
    return this.deliver('im.message.receive_v1', {
      sender: { sender_type: 'user', sender_id: { open_id: user } },
      message,
    });
  }

  protected isPost({ method, url = '' }: IncomingMessage): boolean {
    return method === 'POST' && url.startsWith('/open-apis/im/');
  }

  protected rateLimited(seconds: number): Answer {
    return {
      ...refuse(99991400, 'request trigger frequency limit'),
      headers: { 'x-ogw-ratelimit-reset': String(seconds) },
    };
  }

  protected greet(socket: WebSocket): void {
    socket.on('message', (data: Buffer) => {
      const { method, headers, payload } = FRAME.decode(data) as unknown as {
        method: number;
        headers: { key: string; value: string }[];
        payload: Buffer;
      };
      if (method === CONTROL) return socket.send(encode(CONTROL, { type: 'pong' }, CLIENT_CONFIG));
      const id = headers.find(({ key }) => key === 'message_id');
      if (!id) throw new Error('An acknowledgement has no message_id.');
      this.acknowledge(id.value, JSON.parse(String(payload)));
    });
  }

  protected answer(request: IncomingMessage, body: string): Answer {
    const { pathname } = new URL(request.url ?? '/', this.url);
    const sent = JSON.parse(body || '{}') as Record<string, string>;
    if (pathname === '/callback/ws/endpoint')
      return sent.AppID === this.appId && sent.AppSecret === this.appSecret
        ? { body: { code: 0, data: { URL: this.newSocketUrl(), ClientConfig: CLIENT_CONFIG } } }
        : refuse(514, 'auth failed', 200);
    if (pathname === '/open-apis/auth/v3/tenant_access_token/internal') {
      if (sent.app_id !== this.appId || sent.app_secret !== this.appSecret)
        return refuse(10014, 'app secret invalid', 200);
      const token = `t-${randomUUID()}`;
      this.tokens.add(token);
      return { body: { code: 0, tenant_access_token: token, expire: 7200 } };
    }
    if (!MESSAGES.test(pathname)) return { status: 404, body: {} };
    if (!this.tokens.has(request.headers.authorization?.replace('Bearer ', '') ?? ''))
      return refuse(99991663, 'Invalid access token for authorization');
    if (Buffer.byteLength(body) > 30_000) return refuse(230025, 'The length of the message content reaches its limit.');
    if (typeof sent.content !== 'string' || (sent.uuid ?? '').length > 50)
      return refuse(99992402, 'field validation failed');
    const refusal = this.refusals.shift();
    if (refusal !== undefined) return refuse(refusal, 'Scripted failure');
    if (/\w@\w+\.\w/.test(sent.content)) return refuse(230028, 'The messages do NOT pass the audit.');
    if (sent.reply_in_thread && !this.threads) return refuse(230071, 'The group does not support reply in thread.');
    return this.write(request, sent.content, sent);
  }

  private write(
    { method, url = '/' }: IncomingMessage,
    content: string,
    { receive_id: receiver, uuid }: Record<string, string>,
  ): Answer {
    const { pathname, searchParams } = new URL(url, this.url);
    const namedId = MESSAGES.exec(pathname)?.[1];
    const named = this.messages.find(({ id }) => id === namedId);
    if (namedId && !named) return refuse(230011, 'The message was withdrawn.');
    if (method === 'PATCH') {
      if (!named) return { status: 404, body: {} };
      if (![named.versions[0], content].every((card) => card?.includes('"update_multi":true')))
        return refuse(230001, 'Only a shared card can be updated.');
      named.versions.push(content);
      return { body: { code: 0, data: {} } };
    }
    const to = named?.to ?? receiver;
    if (!to || (!named && searchParams.get('receive_id_type') !== (to.startsWith('oc_') ? 'chat_id' : 'open_id')))
      return refuse(230001, 'invalid receive_id');
    if (receiver === 'oc_elsewhere') return refuse(230002, 'Bot/User can NOT be out of the chat.');
    let id = uuid && this.uuids.get(uuid);
    if (!id) {
      id = `om_${this.nextNumber()}`;
      this.messages.push({ id, to, threadId: namedId, versions: [content] });
    }
    if (uuid) this.uuids.set(uuid, id);
    return { body: { code: 0, data: { message_id: id } } };
  }

  private async deliver(type: string, event: object, eventId = randomUUID()): Promise<() => Promise<unknown>> {
    const id = randomUUID();
    const payload = { schema: '2.0', header: { event_id: eventId, event_type: type, app_id: this.appId }, event };
    const { code } = await this.push<{ code: number }>(
      id,
      encode(DATA, { type: 'event', message_id: id, sum: '1', seq: '0', trace_id: id }, payload),
    );
    if (code !== 200) throw new Error(`The event was answered with ${code}`);
    return () => this.deliver(type, event, eventId);
  }
}

export const startFeishu = (): Promise<FakeFeishu> => new FakeFeishu().start();
