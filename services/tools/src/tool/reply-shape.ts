import type { z } from 'zod';
import { EgressError } from '@inquest/egress';

/** Checks a source's reply, so that one of another shape is a failure and cannot pass for having no data. */
export function shaped<Reply>(shape: z.ZodType<Reply>, reply: unknown, source: string): Reply {
  const { success, data } = shape.safeParse(reply);
  if (success) return data;
  throw new EgressError('malformed', `The server answered, but not as ${source} does. Check the address.`);
}
