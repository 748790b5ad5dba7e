import { LRUCache } from 'lru-cache';
import { EgressError, Http, type HttpRequest } from '@inquest/egress';
import { Refusal, requiredSetting, type Link, type Sending } from '../kind';
import { withoutText, type Card } from './card';

interface Reply {
  code?: number;
  msg?: string;
}

const ADVICE: Record<number, string> = {
  10003: 'Check the app ID and secret.',
  10014: 'Check the app ID and secret.',
  230002: 'Add the bot to the group.',
  230006: 'Turn on the Bot feature, and publish the app.',
  230013: "The app's availability must include this person.",
  230035: 'Let the bot speak in the group.',
  230099: 'Check that whoever is mentioned is still in the group.',
  232009: 'The group has been dissolved.',
  99991672: 'Grant the permissions of the set-up guide, and publish the app again.',
};
const RATE_LIMITED = [99991400, 230020];
/** The answer to a retry while the first request is still under way. */
const BEING_SENT = 230049;
const NO_THREADS = [230071, 230072];
/** A company's rules refuse text with a telephone number or an e-mail address, which a log line may hold. */
const SENSITIVE = [230022, 230028];
const STALE_TOKEN = [99991661, 99991663];
/** These codes mean that the message was recalled, deleted, or is older than 14 days. */
const GONE = [230011, 230031, 230110];
const MESSAGES = '/open-apis/im/v1/messages';

/** The SDK's own cache is keyed by the app's id alone, and would lend one workspace's token to another. */
const tokens = new LRUCache<string, string>({ max: 1000, ttl: 20 * 60_000 });
const tokenKey = ({ settings: { url, appId, appSecret } }: Link): string => `${url} ${appId} ${appSecret}`;

/** A failure is a nonzero `code`, under a status of 200 or any other. */
export async function call<Data>(link: Link, path: string, request: HttpRequest): Promise<Data> {
  const fetch = link.egress.fetch(link.target);
  let waitMs: number | null = null;
  const noteWait: typeof fetch = async (...args) => {
    const response = await fetch(...args);
    waitMs =
      Number(response.headers.get('x-ogw-ratelimit-reset') ?? response.headers.get('retry-after')) * 1000 || null;
    return response;
  };
  const reply = await new Http(link.target.url, noteWait, [])
    .json<Reply>(path, { ...request, signal: link.signal })
    .catch((error: unknown): Reply => {
      const said = error instanceof EgressError && error.reply && error.reply.status < 500 ? error.reply.body : '';
      const code = /"code": ?(\d+)/.exec(said)?.[1];
      if (!code) throw error;
      return { code: Number(code), msg: /"msg": ?"([^"]*)/.exec(said)?.[1] };
    });
  const { code = -1, msg = '' } = reply;
  if (code === 0) return reply as Data;
  const text = `Feishu answered ${code}: ${msg.replace(/\.$/, '')}. ${ADVICE[code] ?? ''}`.trim();
  if (RATE_LIMITED.includes(code)) throw new Refusal(text, 'passing', waitMs ?? 5000);
  if (STALE_TOKEN.includes(code)) tokens.delete(tokenKey(link));
  const passing = STALE_TOKEN.includes(code) || code === BEING_SENT;
  throw new Refusal(text, passing ? 'passing' : GONE.includes(code) ? 'gone' : 'final', null, code);
}

const after =
  <Result>(codes: number[], instead: () => Promise<Result>) =>
  (error: unknown): Promise<Result> =>
    error instanceof Refusal && codes.some((code) => code === error.code) ? instead() : Promise.reject(error);

async function callAsApp(link: Link, path: string, request: HttpRequest): Promise<{ data: { message_id: string } }> {
  let token = tokens.get(tokenKey(link));
  if (!token) {
    const json = { app_id: link.settings.appId, app_secret: link.settings.appSecret };
    const issued = await call<{ tenant_access_token: string }>(
      link,
      '/open-apis/auth/v3/tenant_access_token/internal',
      { json },
    );
    // Feishu never issues a token with less than 30 minutes left.
    tokens.set(tokenKey(link), (token = issued.tenant_access_token));
  }
  return call(link, path, { ...request, headers: { authorization: `Bearer ${token}` } });
}

const asCard = (card: Card): object => ({ msg_type: 'interactive', content: JSON.stringify(card) });

export async function post(
  link: Link,
  type: 'chat_id' | 'open_id',
  id: string,
  card: Card,
  uuid?: string,
): Promise<string> {
  const request = { query: { receive_id_type: type }, json: { receive_id: id, ...asCard(card), uuid } };
  return (await callAsApp(link, MESSAGES, request)).data.message_id;
}

async function reply(link: Link, threadId: string, card: Card, uuid: string): Promise<string> {
  const path = `${MESSAGES}/${encodeURIComponent(threadId)}/reply`;
  const attempt = async (inThread: boolean): Promise<string> =>
    (await callAsApp(link, path, { json: { ...asCard(card), reply_in_thread: inThread, uuid } })).data.message_id;
  return attempt(true).catch(after(NO_THREADS, () => attempt(false)));
}

/** If Feishu refuses the text, the card is sent without it, because a link to Inquest is better than nothing. */
export const send = (link: Link, card: Card, sending: Sending): Promise<string> =>
  write(link, card, sending).catch(after(SENSITIVE, () => write(link, withoutText(card), sending)));

async function write(
  link: Link,
  card: Card,
  { key, externalId, threadId, maybePostedSince }: Sending,
): Promise<string> {
  const id =
    externalId ??
    (await (threadId
      ? reply(link, threadId, card, key)
      : post(link, 'chat_id', requiredSetting(link.settings, 'chatId'), card, key)));
  // A repeated `uuid` gives the earlier message, as it was then.
  if (externalId || maybePostedSince)
    await callAsApp(link, `${MESSAGES}/${encodeURIComponent(id)}`, {
      method: 'PATCH',
      json: { content: JSON.stringify(card) },
    });
  return id;
}
