import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { subject } from './calls';

const systemReading = z.object({
  connectionName: z.string(),
  connectionKind: z.string(),
  status: z.enum(['ok', 'empty', 'failed']),
  /** Why it is empty, or failed. */
  note: z.string(),
  /** As gzipped JSON, in base64. */
  telemetry: z.string().nullable(),
});

export const systemReadingOperations = operationsOf('tools', {
  readSystem: {
    summary: "Survey the workspace's connections of some kinds, outside any diagnosis. Nothing is stored",
    permission: 'connections:read',
    input: z.object({ kinds: z.array(z.string()), subject }),
    output: z.object({ readings: z.array(systemReading) }),
    timeoutMs: 130_000,
  },
});

export type SystemReading = z.infer<typeof systemReading>;
