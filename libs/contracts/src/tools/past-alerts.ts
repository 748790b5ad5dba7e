import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { labels, time } from '../core/primitives';

/** One stretch in which an alert fired. Times are in milliseconds since the epoch. */
const firing = z.object({ labels, startsAt: z.number(), endsAt: z.number().nullable() });

const alertHistory = z.object({
  /** Only those that began in the period. */
  firings: z.array(firing),
  /** The most that the server has: no samples in the period, metrics alone, or alerting of its own. */
  holds: z.enum(['nothing', 'metrics', 'alerting']),
});

export const pastAlertOperations = operationsOf('tools', {
  readPastAlerts: {
    summary: "Read the ALERTS series of the workspace's Prometheus connections",
    permission: 'connections:read',
    timeoutMs: 610_000,
    input: z.object({ from: time, to: time }),
    output: z.object({
      histories: z.array(alertHistory.extend({ connectionName: z.string() })),
      errors: z.array(z.string()),
    }),
  },
});

export type Firing = z.infer<typeof firing>;
export type AlertHistory = z.infer<typeof alertHistory>;
