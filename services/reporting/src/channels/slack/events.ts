import type { Incoming } from '../kind';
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

/** Null for all but a thumbs-down and a person's reply in a thread. */
export function readPayload({ type, user, container, actions, event }: SlackPayload): Incoming | null {
  const vote = type === 'block_actions' && actions?.find(({ action_id: id }) => id === VOTE_ACTION);
  if (vote && user && container)
    return {
      kind: 'vote',
      externalId: `${user.id}:${vote.action_ts}`,
      messageId: messageId(container.channel_id, container.message_ts),
      chatUserId: user.id,
      content: vote.value,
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
