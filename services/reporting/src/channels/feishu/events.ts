import type { Incoming } from '../kind';
import { CARD_ACTIONS } from '../message';

export interface CardAction {
  event_id: string;
  operator: { open_id: string };
  context: { open_message_id: string };
  action: { value?: Record<string, string | undefined> };
}

export interface ReceivedMessage {
  sender: { sender_type: string; sender_id?: { open_id?: string } };
  message: { message_id: string; root_id?: string; message_type: string; content: string };
}

export function readAction({ event_id: externalId, operator, context, action }: CardAction): Incoming | null {
  const { value = {} } = action;
  const kind = CARD_ACTIONS.find((name) => value[name]) ?? 'vote';
  const content = kind === 'vote' ? value.thumbsDown : value[kind];
  if (!content) return null;
  return { kind, externalId, messageId: context.open_message_id, chatUserId: operator.open_id, content };
}

export function readMessage({ sender, message }: ReceivedMessage): Incoming | null {
  const chatUserId = sender.sender_type === 'user' && sender.sender_id?.open_id;
  if (!chatUserId || !message.root_id || !['text', 'post'].includes(message.message_type)) return null;
  const { text, content = [] } = JSON.parse(message.content) as { text?: string; content?: { text?: string }[][] };
  const typed = text ?? content.map((line) => line.map((part) => part.text ?? '').join('')).join('\n');
  return {
    kind: 'question',
    // Feishu may push one message again under another event id.
    externalId: message.message_id,
    messageId: message.root_id,
    chatUserId,
    content: typed.replace(/@_(?:user_\d+|all)/g, ''),
  };
}
