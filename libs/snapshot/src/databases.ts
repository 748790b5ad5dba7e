import type { DatabaseState } from '@inquest/analysis';
import { z } from 'zod';
import { epochMs as time } from './fields';

const text = z.string().optional();
const client = z.object({ application: text, user: text, address: text, database: text });
const listOf = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodOptional<z.ZodArray<z.ZodObject<Shape>>> =>
  z.array(z.object(shape)).optional();

export const databaseStates: z.ZodType<DatabaseState[]> = z.array(
  z.object({
    technology: z.enum(['postgres', 'mysql', 'redis']),
    name: z.string(),
    address: z.string(),
    readAt: time,
    full: z.boolean().optional(),
    connections: z.object({ used: z.number(), limit: z.number() }).optional(),
    clients: listOf({ ...client.shape, count: z.number(), idle: z.number(), since: time.optional() }),
    blockers: listOf({
      ...client.shape,
      id: z.int().optional(),
      processStart: text,
      since: time,
      idle: z.boolean(),
      statement: text,
      table: text,
      waiting: z.number(),
      waitingSince: time,
      waitersAreNamed: z.boolean(),
    }),
    statements: listOf({ statement: z.string(), sessions: z.number() }),
    scans: listOf({ table: z.string(), rowsPerSecond: z.number() }),
    replication: listOf({ replica: text, stopped: z.boolean(), lagSeconds: z.number().optional() }),
    slots: listOf({ name: z.string(), active: z.boolean(), retainedBytes: z.number() }),
    slowCommands: listOf({
      command: z.string(),
      client,
      since: time,
      count: z.number(),
      seconds: z.number(),
      longestSeconds: z.number(),
    }),
    stalls: listOf({ event: z.string(), seconds: z.number() }),
    memory: z.object({ usedBytes: z.number(), limitBytes: z.number(), evicts: z.boolean() }).optional(),
  }),
);
