import { z } from 'zod';
import { operationsOf, SERVICES } from '../core/operation';
import { byId, id, nothing, page, pageQuery, time } from '../core/primitives';

const failedJob = z.object({
  id,
  name: z.string(),
  payload: z.unknown(),
  attempts: z.int(),
  error: z.string().nullable(),
  failedAt: time,
  /** Its work has ended for good, so a retry only takes it off the list. */
  final: z.boolean(),
});

export const systemOperations = operationsOf('gateway', {
  getSystemHealth: {
    summary: "Read which parts of Inquest are running, and the workspace's queues",
    route: 'GET /v1/system',
    permission: 'system:manage',
    input: nothing,
    output: z.object({
      version: z.string(),
      redis: z.boolean(),
      /** Why Redis cannot be used, such as a wrong password or a read-only replica. */
      redisFault: z.string().nullable(),
      /** Why Postgres stores nothing, such as a full disk. */
      writeFault: z.string().nullable(),
      services: z.array(z.object({ name: z.enum(SERVICES), replicas: z.int() })),
      /** Only those with unfinished or failed jobs. */
      queues: z.array(
        z.object({ name: z.string(), open: z.int(), retrying: z.int(), failed: z.int(), oldestAt: time.nullable() }),
      ),
    }),
  },
  listFailedJobs: {
    summary: "List the workspace's jobs that have used up their attempts",
    route: 'GET /v1/system/failed-jobs',
    permission: 'system:manage',
    input: pageQuery,
    output: page(failedJob),
  },
  retryJob: {
    summary: 'Give a failed job its attempts again',
    route: 'POST /v1/system/failed-jobs/{id}/retry',
    permission: 'system:manage',
    input: byId,
    output: nothing,
  },
});

export type FailedJob = z.infer<typeof failedJob>;
