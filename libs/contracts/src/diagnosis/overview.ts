import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { id } from '../core/primitives';

const milliseconds = z.number().nullable();

export const overviewOperations = operationsOf('diagnosis', {
  getOverview: {
    summary: 'Sum up the diagnoses that you can see, less those of snapshots',
    route: 'GET /v1/overview',
    permission: 'diagnostics:read',
    input: z.object({ days: z.int().min(1).max(90).default(7) }),
    output: z.object({
      counts: z.object({
        all: z.int(),
        rootCause: z.int(),
        inconclusive: z.int(),
        failed: z.int(),
        confirmed: z.int(),
        corrected: z.int(),
      }),
      /** From the start of a diagnosis to its first verdict. */
      timeToVerdict: z.object({ medianMs: milliseconds, p95Ms: milliseconds }),
      /** A day is a date in UTC. */
      byDay: z.array(z.object({ day: z.string(), count: z.int(), medianMs: milliseconds })),
      /** Alerts whose latest diagnosis found no runbook, the most diagnosed first. */
      withoutRunbook: z.array(z.object({ name: z.string(), count: z.int(), diagnosticId: id })),
    }),
  },
});
