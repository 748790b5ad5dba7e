import type { Incoming } from '../kind';
import { CARD_ACTIONS } from '../message';
import { VOTE_ACTION } from './blocks';
import { messageId } from './web-api';

export interface SlackPayload {
  type?: string;
  user?: { id: string };
  container?: { channel_id: string; message_ts: string };
  actions?: { action_id: string; action_ts: string; value: string }[];
  event?: {
    type: string;
    subtype?: string;
    bot_id?: string;
    user?: string;
    channel: string;
    ts: string;
    thread_ts?: string;
    text?: string;
  };
}

/** Edits, deletions and joins are messages too, with other subtypes. */
const SPOKEN = [undefined, 'thread_broadcast', 'file_share'];

function asTyped(text: string): string {
  return text
    .replace(/<[@!][^<>]*>/g, '')
    .replace(/<(?:[^<>|]*\|)?([^<>|]*)>/g, '$1')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}

/** A button that only opens a link is reported too, and has no kind. */
function kindOf(actionId: string): Incoming['kind'] | undefined {
  return actionId === VOTE_ACTION ? 'vote' : CARD_ACTIONS.find((action) => actionId.startsWith(`${action}_`));
}

/** Null for all but a click on one of Inquest's buttons and a person's reply in a thread. */
export function readPayload({ type, user, container, actions, event }: SlackPayload): Incoming | null {
  const click = type === 'block_actions' ? actions?.[0] : undefined;
  const kind = click && kindOf(click.action_id);
  if (kind && user && container)
    return {
      kind,
      externalId: `${user.id}:${click.action_ts}`,
      messageId: messageId(container.channel_id, container.message_ts),
      chatUserId: user.id,
      content: click.value,
    };
  if (event?.type !== 'message' || !event.thread_ts || !event.user || event.bot_id || !SPOKEN.includes(event.subtype))
    return null;
  return {
    kind: 'question',
    externalId: event.ts,
    messageId: messageId(event.channel, event.thread_ts),
    chatUserId: event.user,
    content: asTyped(event.text ?? ''),
  };
}
