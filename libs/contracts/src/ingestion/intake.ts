import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id, name, nothing, page, pageQuery, time } from '../core/primitives';
import { alert, listFilters, severityLevel } from './alert';

export const alertFormat = z.enum([
  'alertmanager',
  'grafana',
  'pagerduty',
  'datadog',
  'cloudwatch',
  'sentry',
  'generic',
]);

/** One episode of an alert: its identity, from one start to one end. */
export const receivedAlert = alert.extend({
  id,
  level: severityLevel,
  /** Its sender never said that it ended, so `status` is still `firing`, but it no longer counts as live. */
  stale: z.boolean(),
  staleReason: z.enum(['silenced', 'unheard', 'superseded']).nullable(),
  /** It is firing, and silenced in Alertmanager. */
  silenced: z.boolean(),
  incidentId: id.nullable(),
  /** When Inquest first heard of this episode. */
  receivedAt: time,
  /** To within five minutes. */
  seenAt: time,
});

/** Such as `alert.tags[0]`. Of several paths joined by `|`, the first that has a value counts. */
const path = z.string().trim().min(1).max(500);
const words = z.array(z.string().min(1).max(100)).max(50);

/** Where the fields of an alert are in any JSON. */
export const alertMapping = z.strictObject({
  /** A list of alerts. The other paths start at each of its items. */
  items: path.optional(),
  name: path,
  /** The sender's own id. Without one, the name, the service and all the labels are the identity. */
  id: path.optional(),
  status: path.optional(),
  /** The values of `status` that end an alert, in any letter case. */
  resolved: words.default(['resolved', 'ok', 'closed', 'recovered']),
  /** When given, any other value of `status` is accepted and changes nothing. */
  firing: words.optional(),
  severity: path.optional(),
  service: path.optional(),
  summary: path.optional(),
  startsAt: path.optional(),
  endsAt: path.optional(),
  url: path.optional(),
  /** An object of labels, or a list of tags. */
  tags: path.optional(),
  annotations: path.optional(),
  /** Further labels, as name: path. */
  labels: z.record(z.string().min(1).max(200), path).default({}),
});

const topicArns = z.array(z.string().regex(/^arn:[\w-]+:sns:[\w-]+:\d+:[\w.-]+$/, 'must be the ARN of an SNS topic'));
const senderSettings = z.object({
  /** Grafana, PagerDuty and Sentry sign with it. Null removes it. */
  signingSecret: z.string().trim().min(1).max(1000).nullish(),
  /** CloudWatch: only messages that Amazon signed for these topics are accepted. */
  topicArns: topicArns.max(50).optional(),
  mapping: alertMapping.nullish(),
});

/** What is known of something that pushes alerts. It needs this only to be signed, mapped or named. */
export const alertSender = z.object({
  id,
  name,
  format: alertFormat,
  signed: z.boolean(),
  topicArns,
  mapping: alertMapping.nullable(),
});

export const intakeNotice = z.object({
  id,
  kind: z.enum(['refused', 'truncated', 'subscription', 'misread']),
  source: z.string(),
  reason: z.string(),
  /** The start of the payload, redacted. */
  excerpt: z.string(),
  /** Confirms an SNS subscription. Inquest never opens it. */
  link: z.string().nullable(),
  count: z.int(),
  lastAt: time,
});

const rejected = z.array(z.object({ index: z.int(), reason: z.string() }));

export const intakeOperations = operationsOf('ingestion', {
  ingestAlerts: {
    summary: "Receive a sender's own payload. The reply comes once it is committed",
    route: 'POST /v1/ingest/{format}',
    permission: 'alerts:ingest',
    status: 202,
    body: 'raw',
    bodyLimit: 64 * 2 ** 20,
    timeoutMs: 120_000,
    audit: false,
    input: z.object({
      format: alertFormat,
      sender: name.optional(),
      body: z.union([z.string(), z.custom<Uint8Array>((body) => body instanceof Uint8Array)]).default(''),
      headers: z.record(z.string(), z.string()).default({}),
    }),
    output: z.object({ accepted: z.int(), rejectedCount: z.int(), rejected, truncated: z.int() }),
  },
  listAlerts: {
    summary: 'List received alerts, the newest first',
    route: 'GET /v1/alerts',
    permission: 'alerts:read',
    input: pageQuery.extend({
      ...listFilters.shape,
      status: z.enum(['firing', 'resolved', 'stale']).optional(),
      incidentId: id.optional(),
    }),
    output: page(receivedAlert),
  },
  listNoisyAlerts: {
    summary: 'Count firings by alert name, the noisiest first',
    route: 'GET /v1/alerts/noisiest',
    permission: 'alerts:read',
    input: z.object({ days: z.int().min(1).max(90).default(7), limit: z.int().min(1).max(100).default(10) }),
    output: z.object({ items: z.array(z.object({ name: z.string(), firings: z.int(), incidents: z.int() })) }),
  },
  createAlertSender: {
    summary: 'Describe a sender, to check its signature or map its payload',
    route: 'POST /v1/alert-senders',
    permission: 'alerts:manage',
    status: 201,
    input: senderSettings.extend({ name, format: alertFormat }),
    output: alertSender,
  },
  listAlertSenders: {
    summary: 'List senders',
    route: 'GET /v1/alert-senders',
    permission: 'alerts:manage',
    input: pageQuery,
    output: page(alertSender),
  },
  updateAlertSender: {
    summary: "Change a sender's secret, topics or mapping",
    route: 'PATCH /v1/alert-senders/{id}',
    permission: 'alerts:manage',
    input: senderSettings.extend({ id }),
    output: alertSender,
  },
  deleteAlertSender: {
    summary: 'Remove a sender',
    route: 'DELETE /v1/alert-senders/{id}',
    permission: 'alerts:manage',
    input: byId,
    output: nothing,
  },
  listMappingPresets: {
    summary: 'List the built-in mappings of the generic format',
    route: 'GET /v1/alert-senders/presets',
    permission: 'alerts:manage',
    input: nothing,
    output: z.object({ items: z.array(z.object({ name, mapping: alertMapping })) }),
  },
  previewAlerts: {
    summary: 'Show how a payload would be read, and store nothing',
    route: 'POST /v1/alert-senders/preview',
    permission: 'alerts:manage',
    audit: false,
    input: z.object({ format: alertFormat.default('generic'), mapping: alertMapping.optional(), payload: z.string() }),
    output: z.object({ items: z.array(alert), rejected, warning: z.string().nullable() }),
  },
  noteRefusedSender: {
    summary: 'Tell admins that alerts were refused for their key',
    permission: 'alerts:read',
    input: z.object({ format: alertFormat, reason: z.string(), address: z.string() }),
    output: nothing,
  },
  listIntakeNotices: {
    summary: 'List refused keys and payloads, truncated groups and SNS subscription links',
    route: 'GET /v1/intake-notices',
    permission: 'alerts:manage',
    input: pageQuery,
    output: page(intakeNotice),
  },
  dismissIntakeNotice: {
    summary: 'Dismiss a notice',
    route: 'DELETE /v1/intake-notices/{id}',
    permission: 'alerts:manage',
    input: byId,
    output: nothing,
  },
});

export type AlertFormat = z.infer<typeof alertFormat>;
export type AlertMapping = z.infer<typeof alertMapping>;
export type AlertSender = z.infer<typeof alertSender>;
export type IntakeNotice = z.infer<typeof intakeNotice>;
export type ReceivedAlert = z.infer<typeof receivedAlert>;
