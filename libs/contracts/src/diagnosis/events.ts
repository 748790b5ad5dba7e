import { z } from 'zod';
import { suspect, verdict } from '../analysis/analysis';
import { id, time } from '../core/primitives';
import { diagnosticStatus, evidence, hypothesis, message, phase, planOrigin, step } from './records';

const onChannel = <Channel extends string>(
  channel: Channel,
): z.ZodObject<{ channel: z.ZodLiteral<Channel>; runId: typeof id; time: typeof time }> =>
  z.object({ channel: z.literal(channel), runId: id, time });

export const diagnosticEvent = z.discriminatedUnion('type', [
  onChannel('task').extend({ type: z.literal('task.status'), status: diagnosticStatus, phase: phase.nullable() }),
  onChannel('task').extend({ type: z.literal('plan'), planOrigin }),
  /** Sent when a step starts, and again whenever its status changes. */
  onChannel('tool').extend({ type: z.literal('tool.call'), step }),
  onChannel('reference').extend({ type: z.literal('reference.source'), evidence }),
  onChannel('analysis').extend({ type: z.literal('verdict'), verdict, suspects: z.array(suspect) }),
  onChannel('analysis').extend({ type: z.literal('hypotheses'), hypotheses: z.array(hypothesis) }),
  onChannel('message').extend({ type: z.literal('message'), message }),
  /** A piece of a reply that is being written. It is unchecked plain text, is not stored, and carries no sequence. */
  onChannel('message').extend({ type: z.literal('delta'), text: z.string() }),
  onChannel('message').extend({ type: z.literal('report'), reportId: id, messageId: id, markdown: z.string() }),
  onChannel('task').extend({ type: z.literal('error'), code: z.string(), message: z.string() }),
  /** The last event of every run, however it ended. */
  onChannel('task').extend({ type: z.literal('complete'), status: diagnosticStatus, partial: z.boolean() }),
]);

export type DiagnosticEvent = z.infer<typeof diagnosticEvent>;

/** The Redis Stream, under the configured prefix. An entry's one field, `entry`, is a `StreamEntry` as JSON. */
export const EVENT_STREAM = 'events';

export interface StreamEntry {
  diagnosticId: string;
  /** Consecutive events that were committed together. A delta has a null sequence. */
  events: { sequence: number | null; event: DiagnosticEvent }[];
}
