import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id, nothing, time } from '../core/primitives';
import { linkToken } from './account';

const chatUser = z.object({ platform: z.string(), chatUserId: z.string() });
export const chatIdentity = chatUser.extend({ id, createdAt: time });

export const chatIdentityOperations = operationsOf('gateway', {
  createChatLink: {
    summary: 'Make the one-time link by which a chat user says who they are in Inquest',
    permission: 'signed-in',
    input: chatUser.extend({ app: z.string() }),
    output: z.object({ url: z.string() }),
  },
  previewChatLink: {
    summary: 'Tell which chat user a link is for',
    route: 'POST /v1/chat-links/preview',
    permission: 'signed-in',
    audit: false,
    input: z.object({ token: linkToken }),
    output: chatUser.extend({ workspaceName: z.string() }),
  },
  acceptChatLink: {
    summary: 'Let the chat user of a link act as you, from a browser',
    route: 'POST /v1/chat-links/accept',
    permission: 'signed-in',
    input: z.object({ token: linkToken }),
    output: chatIdentity,
  },
  listChatIdentities: {
    summary: 'List the chat users who act as you',
    route: 'GET /v1/me/chat-identities',
    permission: 'signed-in',
    input: nothing,
    output: z.object({ items: z.array(chatIdentity) }),
  },
  unlinkChatIdentity: {
    summary: 'Stop a chat user from acting as you',
    route: 'DELETE /v1/me/chat-identities/{id}',
    permission: 'signed-in',
    input: byId,
    output: nothing,
  },
});

export type ChatIdentity = z.infer<typeof chatIdentity>;
