import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { id, time } from '../core/primitives';
import { alert } from './alert';

export const noOutagesReason = z.enum([
  'no_connection',
  'no_history',
  'no_alerts_series',
  'nothing_fired',
  'nothing_to_diagnose',
]);

const pastOutage = z.object({
  startsAt: time,
  endsAt: time.nullable(),
  alerts: z.array(alert),
  alertCount: z.int(),
  /** What a diagnosis would have been given a minute after the first alert that called for one. */
  known: z.object({ at: time, alert, relatedAlerts: z.array(alert), agentId: id.nullable() }),
});

export const historyOperations = operationsOf('ingestion', {
  findPastOutages: {
    summary: 'Group the alerts of a past period as they would be grouped live, and store nothing',
    permission: 'alerts:read',
    timeoutMs: 660_000,
    input: z.object({ from: time, to: time }),
    output: z.object({
      /** The newest first. */
      outages: z.array(pastOutage),
      leftOut: z.int(),
      /** Set when there is no outage. */
      reason: noOutagesReason.nullable(),
      errors: z.array(z.string()),
    }),
  },
});

export type NoOutagesReason = z.infer<typeof noOutagesReason>;
export type PastOutage = z.infer<typeof pastOutage>;
