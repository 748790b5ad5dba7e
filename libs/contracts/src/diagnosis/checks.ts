import { z } from 'zod';
import { entity, unit } from '../analysis/analysis';
import { operationsOf } from '../core/operation';
import { byId, id, localText, nothing, page, pageQuery, time } from '../core/primitives';

/** One technology in the catalogue's schema; see docs/checks.md. */
const yaml = z.string().min(1).max(20_000);

const storedCheck = z.object({
  id,
  /** The `id` in its YAML. */
  name: z.string(),
  title: z.string(),
  yaml: z.string(),
  updatedAt: time,
});

const checkTrial = z.object({
  from: time,
  to: time,
  signals: z.array(
    z.object({
      id: z.string(),
      name: localText,
      unit,
      seriesCount: z.int(),
      /** The first ten entities that it was read of. */
      levels: z.array(z.object({ entity: z.string(), lowest: z.number(), highest: z.number() })),
    }),
  ),
  /** The first fifty times that a cause's conditions held. */
  sightings: z.array(z.object({ code: z.string(), entity, from: time, to: time, sentence: localText })),
  /** What could not be read. */
  gaps: z.array(localText),
});

export const checkOperations = operationsOf('diagnosis', {
  listChecks: {
    summary: "List the workspace's own checks",
    route: 'GET /v1/system/checks',
    permission: 'connections:read',
    input: pageQuery,
    output: page(storedCheck),
  },
  createCheck: {
    summary: "Add a check for the workspace's own metrics. Each of an error's `errors` has its `line`",
    route: 'POST /v1/system/checks',
    permission: 'connections:manage',
    status: 201,
    input: z.object({ yaml }),
    output: storedCheck,
  },
  updateCheck: {
    summary: 'Change a check',
    route: 'PUT /v1/system/checks/{id}',
    permission: 'connections:manage',
    input: byId.extend({ yaml }),
    output: storedCheck,
  },
  deleteCheck: {
    summary: 'Delete a check',
    route: 'DELETE /v1/system/checks/{id}',
    permission: 'connections:manage',
    input: byId,
    output: nothing,
  },
  tryCheck: {
    summary: 'Run a check over a past hour, without saving it',
    route: 'POST /v1/system/check-trials',
    permission: 'connections:manage',
    audit: false,
    timeoutMs: 150_000,
    /** `to` is the end of the hour. It is now, unless given. */
    input: z.object({ yaml, to: time.optional() }),
    output: checkTrial,
  },
});

export type StoredCheck = z.infer<typeof storedCheck>;
export type CheckTrial = z.infer<typeof checkTrial>;
