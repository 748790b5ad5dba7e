import type { ConversationsHistoryResponse, WebClient, WebClientOptions } from '@slack/web-api';
import { Refusal, requiredSetting, SILENT, type Link, type Recipient, type Sending } from '../kind';
import type { SlackMessage } from './blocks';

const ADVICE: Record<string, string> = {
  not_in_channel: 'Invite the app to the channel, with /invite @Inquest.',
  channel_not_found: 'Check the channel ID. A private channel must have the app in it.',
  is_archived: 'The channel is archived.',
  invalid_auth: 'Check the token.',
  token_revoked: 'Install the app again, and enter its new token.',
  account_inactive: 'Install the app again, and enter its new token.',
  missing_scope: 'Give the app the scopes of the manifest, and install it again.',
};
const TEMPORARY = [
  'ratelimited',
  'rate_limited',
  'internal_error',
  'fatal_error',
  'service_unavailable',
  'request_timeout',
  // While the workspace moves into an Enterprise organisation.
  'team_added_to_org',
  'org_login_required',
];
const GONE = ['message_not_found', 'cant_update_message', 'edit_window_closed'];
const UNPARSED = { parse: 'none', link_names: false } as const;

/** A timestamp names a message only within its channel. */
export const messageId = (channel: string, ts: string): string => `${channel}:${ts}`;

/** The SDK's requests go through the guard, and it retries nothing itself, since deliveries do that durably. */
export function clientOptions({
  egress,
  target,
  signal,
}: Link): WebClientOptions & Required<Pick<WebClientOptions, 'fetch'>> {
  const http = egress.http(target);
  return {
    retryConfig: { retries: 0 },
    async fetch(url, { headers, body } = {}) {
      const method = String(url).split('/').at(-1);
      return Response.json(await http.json(`/${method}`, { headers, body: String(body), signal }));
    },
  };
}

export const logger = { ...SILENT, setLevel() {}, setName() {}, getLevel: () => 'error' as never };

/** Throws the original error that the SDK wrapped. */
export function rethrow(error: unknown): never {
  const { original, data } = (error ?? {}) as { original?: Error; data?: { error?: string } };
  const code = data?.error;
  if (!code) throw original ?? error ?? new Refusal('The socket to Slack could not be opened.', 'passing');
  const outlook = GONE.includes(code) ? 'gone' : TEMPORARY.includes(code) ? 'passing' : 'final';
  throw new Refusal(`Slack answered ${code}. ${ADVICE[code] ?? ''}`.trim(), outlook);
}

async function clientOf(link: Link): Promise<WebClient> {
  const { WebClient } = await import('@slack/web-api');
  return new WebClient(link.settings.botToken, { ...clientOptions(link), logger });
}

/** Slack has no idempotency key, so a message carries its own, and a retry looks for it before posting. */
async function findPosted(
  client: WebClient,
  channel: string,
  thread: string | undefined,
  key: string,
  since: Date,
): Promise<string | undefined> {
  const query = { channel, oldest: String(Math.floor(+since / 1000) - 60), ...(thread && { ts: thread }) };
  try {
    for await (const page of client.paginate(thread ? 'conversations.replies' : 'conversations.history', query)) {
      const posted = (page as ConversationsHistoryResponse).messages?.find(
        ({ blocks }) => blocks?.[0]?.block_id === key,
      );
      if (posted) return posted.ts;
    }
  } catch (error) {
    // If the app may not read the channel, the card is posted again. A duplicate is better than no card.
    const code = (error as { data?: { error?: string } }).data?.error;
    if (!code || TEMPORARY.includes(code)) rethrow(error);
  }
  return undefined;
}

export async function send(
  link: Link,
  message: SlackMessage,
  { key, externalId, threadId, maybePostedSince }: Sending,
): Promise<string> {
  const client = await clientOf(link);
  const content = {
    ...UNPARSED,
    text: message.text,
    blocks: message.blocks.map((block, index) => (index === 0 ? { ...block, block_id: key } : block)),
  };
  const [channel = requiredSetting(link.settings, 'channel'), known] = (externalId ?? threadId)?.split(':') ?? [];
  const thread = externalId ? undefined : known;
  const ts = externalId
    ? known
    : maybePostedSince && (await findPosted(client, channel, thread, key, maybePostedSince));
  const unfurled = { unfurl_links: false, unfurl_media: false };
  const reply = await (
    ts
      ? client.chat.update({ channel, ts, ...content })
      : client.chat.postMessage({ channel, thread_ts: thread, ...content, ...unfurled })
  ).catch(rethrow);
  if (!reply.ts) throw new Refusal('Slack did not say which message it posted.', 'passing');
  return messageId(reply.channel ?? channel, reply.ts);
}

/** Slack shows it in a thread only if that has a reply, so the answer to a click goes in the channel. */
export async function sendPrivately(
  link: Link,
  { chatUserId: user, cardId, inThread }: Recipient,
  message: SlackMessage,
): Promise<void> {
  const [channel = cardId, ts] = cardId.split(':');
  const client = await clientOf(link);
  await client.chat
    .postEphemeral({ channel, thread_ts: inThread ? ts : undefined, user, ...message, ...UNPARSED })
    .catch(rethrow);
}
