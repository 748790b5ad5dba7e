import { z } from 'zod';
import { edge, entity } from '../analysis/analysis';
import { operationsOf } from '../core/operation';
import { id, page, pageQuery, time } from '../core/primitives';

/** To the hour: the end of the latest data in which a diagnosis found it. */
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

export const systemModelOperations = operationsOf('diagnosis', {
  listSystemEntities: {
    summary: 'List the services, stores, proxies and hosts that shared diagnoses found in the last 90 days',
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
});
