import { z } from 'zod';
import { labels, time } from '../core/primitives';

export const alert = z.object({
  fingerprint: z.string(),
  name: z.string(),
  status: z.enum(['firing', 'resolved']),
  severity: z.string().nullable(),
  service: z.string().nullable(),
  summary: z.string().nullable(),
  startsAt: time.nullable(),
  endsAt: time.nullable(),
  labels,
  annotations: labels,
  source: z.string(),
  /** What the source sent, such as `generatorURL`. */
  context: z.record(z.string(), z.unknown()),
});

/** A whole alert, or only its labels, annotations and start. */
export const alertInput = alert.partial().extend({ labels: labels.default({}), annotations: labels.default({}) });

export type Alert = z.infer<typeof alert>;
export type AlertInput = z.infer<typeof alertInput>;

/** Alertmanager's matchers, such as `env=~"prod|live", team!=pay`. After `=` and `!=`, `*` stands for any text. */
export const labelFilter = z
  .string()
  .regex(/^[^=!][^=]*(?:=|!~)/, 'must be name=value, or the same with !=, =~ or !~')
  .max(500);

export const listFilters = z.object({
  search: z.string().trim().max(200).optional(),
  label: z.array(labelFilter).max(20).optional(),
});

/** What each sender's own word for severity comes to, from the least severe. */
export const severityLevel = z.enum(['info', 'warning', 'error', 'critical']);
export type SeverityLevel = z.infer<typeof severityLevel>;
