import { setTimeout as sleep } from 'node:timers/promises';
import type { HttpInstance } from '@larksuiteoapi/node-sdk';
import { Refusal, requiredSetting, SILENT, type Incoming, type Link, type Listener } from '../kind';
import { readAction, readMessage, type CardAction, type ReceivedMessage } from './events';
import { call } from './open-api';

export async function listen(link: Required<Link>, listener: Listener): Promise<void> {
  const { settings, egress, target, signal } = link;
  // This request is made here because the SDK hides its errors, and the socket's HTTP agent depends on its reply.
  const json = { AppID: settings.appId, AppSecret: settings.appSecret };
  const endpoint = await call<{ data: { URL: string } }>(link, '/callback/ws/endpoint', { json });
  const agent = await egress.socketAgent({ ...target, url: endpoint.data.URL });
  const { EventDispatcher, WSClient } = await import('@larksuiteoapi/node-sdk');

  // The SDK acknowledges an event when its handler resolves.
  const receive = async (incoming: Incoming | null): Promise<object> => {
    if (incoming) await listener.receive(incoming);
    return {};
  };
  const eventDispatcher = new EventDispatcher({ logger: SILENT }).register({
    'card.action.trigger': (action: CardAction) => receive(readAction(action)),
    'im.message.receive_v1': (message: ReceivedMessage) => receive(readMessage(message)),
  });
  let opened = false;
  const client = new WSClient({
    appId: requiredSetting(settings, 'appId'),
    appSecret: requiredSetting(settings, 'appSecret'),
    agent,
    httpInstance: { request: async () => endpoint } as unknown as HttpInstance,
    logger: SILENT,
    autoReconnect: false,
    handshakeTimeoutMs: 20_000,
    wsConfig: { pingTimeout: 30 },
    onReady() {
      opened = true;
      listener.opened();
    },
  });
  try {
    await client.start({ eventDispatcher });
    // It has no callback for a socket that closes.
    do await sleep(1000, null, { signal });
    while (['connecting', 'connected'].includes(client.getConnectionStatus().state));
    if (!opened) throw new Refusal('The socket to Feishu could not be opened.', 'passing');
  } finally {
    client.close({ force: true });
  }
}
