import { z } from 'zod';
import { change, changeDetails, edge, entity } from '../analysis/analysis';
import { operationsOf } from '../core/operation';
import { byId, id, localText, nothing, page, pageQuery, time } from '../core/primitives';
import { storedDeclaration } from './declarations';

/** To the hour: the end of the latest data in which it was found. */
const seenAt = time;

const systemEntity = entity.extend({
  id,
  /** The catalogue's id, such as `postgres`. A service has none. */
  technology: z.string().nullable(),
  /** `probe`, `proxy`, `service`, `pooler`, `cache`, `queue`, `store` or `host`. */
  layer: z.string(),
  /** Its addresses and pods. */
  aliases: z.array(z.string()),
  seenAt,
});

const systemEdge = z.object({
  id,
  fromId: id,
  from: z.string(),
  toId: id,
  to: z.string(),
  relation: edge.shape.relation,
  /** Null for a call that 0.1.0 stored. */
  origin: edge.shape.origin.unwrap().nullable(),
  seenAt,
});

const systemRefresh = z.object({
  /** Null until the first refresh has ended. */
  refreshedAt: time.nullable(),
  refreshing: z.boolean(),
  /** Why the last refresh failed, in which case all else is from the one before. */
  refreshError: z.string().nullable(),
});

const entityRead = z.object({
  /** `callers` is what others measure of their calls to it, and `convention` is a guess from a metric's name. */
  by: z.enum(['catalogue', 'check', 'convention', 'callers', 'traces', 'objects']),
  /** The title of the technology or the check. */
  technology: z.string().nullable(),
  signals: z.array(localText),
});

const blindSpot = z.object({
  code: z.enum([
    'no_source',
    'source_failed',
    'source_empty',
    'unmonitored_store',
    'unscraped',
    'unread',
    'unplaced_alerts',
    'not_understood',
    'idle_check',
    'unmonitored_service',
    'which_store',
    'no_calls',
    'unmatched_declaration',
    'no_requests',
  ]),
  harm: z.enum(['high', 'medium', 'low']),
  /** The names of the entities, jobs, alerts, connections or checks that it concerns. */
  about: z.array(z.string()),
  entityId: id.nullable(),
  text: localText,
  fix: localText,
});

/** A list is null if the caller may not read such things. */
const entityDetails = systemEntity.extend({
  reads: z.array(entityRead),
  /** How many entities it is assumed to depend on, beyond the likeliest, which the map has. */
  moreAssumed: z.int(),
  changes: z.array(change.extend(changeDetails.shape)).nullable(),
  incidents: z
    .array(z.object({ id, title: z.string(), status: z.string(), startedAt: time, blamed: z.boolean() }))
    .nullable(),
  runbooks: z.array(z.object({ documentId: id, knowledgeBaseId: id.nullable(), documentName: z.string() })).nullable(),
  declarations: z.array(storedDeclaration),
  blindSpots: z.array(blindSpot),
});

export const systemModelOperations = operationsOf('diagnosis', {
  listSystemEntities: {
    summary: 'List the services, stores, proxies and hosts that were found in the last 90 days',
    route: 'GET /v1/system/entities',
    permission: 'diagnostics:read',
    input: pageQuery,
    output: page(systemEntity),
  },
  listSystemEdges: {
    summary: 'List what depends on what among those entities',
    route: 'GET /v1/system/edges',
    permission: 'diagnostics:read',
    input: pageQuery,
    output: page(systemEdge),
  },
  getSystemMap: {
    summary: 'Read the whole model at once, with the edges that are only assumed',
    route: 'GET /v1/system/map',
    permission: 'diagnostics:read',
    input: nothing,
    output: systemRefresh.extend({
      entities: z.array(systemEntity.extend({ neverCause: z.boolean() })),
      edges: z.array(systemEdge.pick({ fromId: true, toId: true, relation: true, origin: true })),
    }),
  },
  getSystemEntity: {
    summary: 'Read what is known of an entity: its signals, recent changes, incidents, runbooks and blind spots',
    route: 'GET /v1/system/entities/{id}',
    permission: 'diagnostics:read',
    input: byId,
    output: entityDetails,
  },
  listBlindSpots: {
    summary: 'List what Inquest cannot see, the most harmful first, each with its fix',
    route: 'GET /v1/system/blind-spots',
    permission: 'diagnostics:read',
    input: nothing,
    output: page(blindSpot).extend(systemRefresh.shape),
  },
  refreshSystem: {
    summary: "Read the workspace's connections again now. `refreshing` is true until that is done",
    route: 'POST /v1/system/refresh',
    permission: 'diagnostics:write',
    status: 202,
    audit: false,
    input: nothing,
    output: nothing,
  },
});

export type SystemEntity = z.infer<typeof systemEntity>;
export type SystemRefresh = z.infer<typeof systemRefresh>;
export type EntityRead = z.infer<typeof entityRead>;
export type BlindSpot = z.infer<typeof blindSpot>;
