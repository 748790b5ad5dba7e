import { z } from 'zod';
import { credentialKinds, endpoint } from '../core/endpoint';
import { operationsOf } from '../core/operation';
import { byId, id, name, nothing, page, pageQuery, time } from '../core/primitives';
import { alert, listFilters, severityLevel } from './alert';

const kind = z.enum(['alertmanager', 'prometheus']);
const settings = endpoint.extend({ name, poll: z.boolean(), allowSilences: z.boolean() });

export const alertSource = z.object({
  id,
  name,
  kind,
  url: z.string(),
  credentialKinds,
  ca: z.string().nullable(),
  /** Whether its alerts open incidents, besides being listed as active. */
  poll: z.boolean(),
  /** Whether people may silence its alerts through Inquest. Only an Alertmanager that is polled can allow it. */
  allowSilences: z.boolean(),
  /** When it last answered a poll. */
  polledAt: time.nullable(),
  /** Why the last poll failed. */
  error: z.string().nullable(),
});

export const activeAlert = alert.extend({
  level: severityLevel,
  /** The names of all the sources that show it. */
  sources: z.array(z.string()),
  /** Silenced or inhibited. */
  suppressed: z.boolean(),
});

export const sourceOperations = operationsOf('ingestion', {
  createAlertSource: {
    summary: 'Add an Alertmanager or a Prometheus to read alerts from',
    route: 'POST /v1/alert-sources',
    permission: 'alerts:manage',
    status: 201,
    input: settings.extend({ kind, poll: z.boolean().default(true), allowSilences: z.boolean().default(false) }),
    output: alertSource,
  },
  listAlertSources: {
    summary: 'List alert sources',
    route: 'GET /v1/alert-sources',
    permission: 'alerts:manage',
    input: pageQuery,
    output: page(alertSource),
  },
  updateAlertSource: {
    summary: 'Change an alert source. Its credentials stay unless they are given, or it moves to another server',
    route: 'PATCH /v1/alert-sources/{id}',
    permission: 'alerts:manage',
    input: settings.partial().extend({ id }),
    output: alertSource,
  },
  deleteAlertSource: {
    summary: 'Remove an alert source',
    route: 'DELETE /v1/alert-sources/{id}',
    permission: 'alerts:manage',
    input: byId,
    output: nothing,
  },
  testAlertSource: {
    summary: 'Try an alert source without saving it. With an id, the stored credentials are used',
    route: 'POST /v1/alert-sources/test',
    permission: 'alerts:manage',
    audit: false,
    input: endpoint.extend({ kind, id: id.optional() }),
    output: z.object({ ok: z.boolean(), alertCount: z.int().optional(), error: z.string().optional() }),
  },
  listActiveAlerts: {
    summary: 'Read what is firing now, live from every source, the most severe first',
    route: 'GET /v1/alerts/active',
    permission: 'alerts:read',
    input: listFilters.extend({
      suppressed: z.boolean().default(false),
      /** All of them when it is not given. */
      limit: z.int().min(1).max(500).optional(),
      cursor: z.string().regex(/^\d+$/, 'must be the nextCursor of a reply').optional(),
    }),
    output: page(activeAlert).extend({
      total: z.int(),
      /** False when the workspace has no source. */
      configured: z.boolean(),
      sources: z.array(z.object({ name: z.string(), ok: z.boolean(), error: z.string().optional() })),
    }),
  },
});

export type AlertSource = z.infer<typeof alertSource>;
export type ActiveAlert = z.infer<typeof activeAlert>;
