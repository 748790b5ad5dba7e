import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id, localText, name, nothing, page, pageQuery, time } from '../core/primitives';
import { labelFilter, severityLevel } from '../ingestion/alert';

const settings = z.record(z.string().max(100), z.string().trim().max(20_000));

export const channelField = z.object({
  name: z.string(),
  label: localText,
  hint: localText.optional(),
  required: z.boolean().optional(),
  /** Never returned. */
  secret: z.boolean().optional(),
  multiline: z.boolean().optional(),
  default: z.string().optional(),
});

export const channelKind = z.object({
  name: z.string(),
  label: z.string(),
  fields: z.array(channelField),
  /** What to do on the other side, step by step, and a text to paste there. */
  guide: z.array(localText),
  snippet: z.string().optional(),
  /** The `minLevel` of a new channel, when it is not `critical`. */
  minLevel: severityLevel.optional(),
});

export const channel = z.object({
  id,
  name,
  kind: z.string(),
  enabled: z.boolean(),
  minLevel: severityLevel,
  match: z.array(z.string()),
  /** Those that are not secret. */
  settings,
  /** Where it posts: a chat's id, or a host. */
  target: z.string(),
  /** Why the last test, or the last attempt at a delivery, failed. */
  error: z.string().nullable(),
  /** The socket that brings a chat's clicks and replies. Null for a channel that has none. */
  socket: z.object({ open: z.boolean(), error: z.string().nullable() }).nullable(),
  createdAt: time,
});

const editable = z.object({
  name,
  enabled: z.boolean(),
  minLevel: severityLevel,
  /** One of an incident's alerts must fit them all. In a value, `*` stands for any text. */
  match: z.array(labelFilter).max(20),
  /** The fields of its kind. */
  settings,
});

export const deliveryStatus = z.enum(['pending', 'sent', 'failed', 'held', 'skipped']);

export const delivery = z.object({
  id,
  channelId: id,
  channelName: z.string(),
  /** An incident's card or webhook, the answer to a question in its thread, or the notice of cards that were held. */
  kind: z.enum(['card', 'reply', 'overflow']),
  incidentId: id.nullable(),
  title: z.string(),
  status: deliveryStatus,
  /** Since the last success. */
  attempts: z.int(),
  error: z.string().nullable(),
  nextAttemptAt: time.nullable(),
  sentAt: time.nullable(),
  createdAt: time,
});

export const channelOperations = operationsOf('reporting', {
  listChannelKinds: {
    summary: 'List the kinds of channel, with their fields and how to set each up',
    route: 'GET /v1/channel-kinds',
    permission: 'channels:manage',
    input: nothing,
    output: z.object({ items: z.array(channelKind) }),
  },
  createChannel: {
    summary: 'Add a chat channel or a webhook. A secret that Inquest made for it is in this reply only',
    route: 'POST /v1/channels',
    permission: 'channels:manage',
    status: 201,
    input: editable.extend({
      kind: z.string().max(100),
      enabled: z.boolean().default(true),
      minLevel: severityLevel.optional(),
      match: editable.shape.match.default([]),
    }),
    output: channel.extend({ generated: settings }),
  },
  listChannels: {
    summary: 'List channels',
    route: 'GET /v1/channels',
    permission: 'channels:manage',
    input: pageQuery,
    output: page(channel),
  },
  updateChannel: {
    summary: 'Change a channel. Settings that are not given stay, but its tokens do not follow it to another server',
    route: 'PATCH /v1/channels/{id}',
    permission: 'channels:manage',
    input: editable.partial().extend({ id }),
    output: channel,
  },
  deleteChannel: {
    summary: 'Remove a channel and the record of its deliveries',
    route: 'DELETE /v1/channels/{id}',
    permission: 'channels:manage',
    input: byId,
    output: nothing,
  },
  testChannel: {
    summary: "Send a test message, or check PagerDuty's settings. The outcome becomes the channel's status",
    route: 'POST /v1/channels/{id}/test',
    permission: 'channels:manage',
    timeoutMs: 30_000,
    input: byId,
    output: z.object({ ok: z.boolean(), error: z.string().optional() }),
  },
  listDeliveries: {
    summary: 'List deliveries, the newest first',
    route: 'GET /v1/deliveries',
    permission: 'channels:manage',
    input: pageQuery.extend({ channelId: id.optional(), incidentId: id.optional(), status: deliveryStatus.optional() }),
    output: page(delivery),
  },
  resendDelivery: {
    summary: 'Send a delivery again, as things stand now. A card that exists is updated in place',
    route: 'POST /v1/deliveries/{id}/resend',
    permission: 'channels:manage',
    status: 202,
    input: byId,
    output: delivery,
  },
});

export type ChannelField = z.infer<typeof channelField>;
export type ChannelKind = z.infer<typeof channelKind>;
export type Channel = z.infer<typeof channel>;
export type Delivery = z.infer<typeof delivery>;
