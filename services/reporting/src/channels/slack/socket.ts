import type { Dispatcher } from 'undici';
import { requiredSetting, type Link, type Listener } from '../kind';
import { readPayload, type SlackPayload } from './events';
import { clientOptions, logger, rethrow } from './web-api';

const HELLO_MS = 20_000;
/** Slack replaces each socket every few hours, and says so about 10 s ahead. */
const NOTICE = /^(?=.*"type": ?"disconnect").*"reason": ?"(?:warning|refresh_requested)"/;

export async function listen(link: Required<Link>, listener: Listener): Promise<void> {
  const { settings, egress, target, signal } = link;
  const { SocketModeClient } = await import('@slack/socket-mode');
  class Client extends SocketModeClient {
    /** The SDK would hang up at the notice, and a click that comes before the next socket is open is lost. */
    protected override async onWebSocketMessage(data: string | ArrayBuffer, ...rest: [boolean]): Promise<void> {
      if (typeof data === 'string' && NOTICE.test(data)) this.emit('retiring');
      // The SDK throws on a frame that it does not expect, and nothing awaits this.
      else await super.onWebSocketMessage(data, ...rest).catch(() => undefined);
    }
  }
  const options = clientOptions(link);
  // The socket's address is known only from the reply to the SDK's one request, and is guarded like any other.
  let pool: Dispatcher;
  const client = new Client({
    appToken: requiredSetting(settings, 'appToken'),
    logger,
    // The SDK's own reconnection rejects where nothing can catch it.
    autoReconnectEnabled: false,
    dispatcher: { dispatch: (...args: Parameters<Dispatcher['dispatch']>) => pool.dispatch(...args) } as Dispatcher,
    clientOptions: {
      ...options,
      async fetch(...request) {
        const reply = (await (await options.fetch(...request)).json()) as { url?: string };
        if (reply.url) pool = await egress.socketDispatcher({ ...target, url: reply.url });
        return Response.json(reply);
      },
    },
  });
  client.on('slack_event', ({ body, ack }: { body?: SlackPayload; ack(): Promise<void> }) => {
    const commit = async (): Promise<void> => {
      const incoming = readPayload(body ?? {});
      if (incoming) await listener.receive(incoming);
      await ack();
    };
    // Slack sends again what is not acknowledged.
    commit().catch(() => undefined);
  });
  const ending = new Promise((resolve) => client.once('disconnected', resolve).once('retiring', resolve));
  const close = (): void => void client.disconnect();
  const forget = (): void => signal.removeEventListener('abort', close);
  signal.throwIfAborted();
  signal.addEventListener('abort', close);
  client.once('disconnected', forget).once('retiring', () => setTimeout(close, HELLO_MS).unref());
  const deadline = setTimeout(close, HELLO_MS);
  try {
    await client.start();
  } catch (error) {
    forget();
    rethrow(error);
  } finally {
    clearTimeout(deadline);
  }
  listener.opened();
  await ending;
}
