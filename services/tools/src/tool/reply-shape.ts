import type { z } from 'zod';
import { EgressError } from '@inquest/egress';

/** Checks a source's reply, so that a reply of the wrong shape is a failure and is not mistaken for "no data". */
export function shaped<Reply>(shape: z.ZodType<Reply>, reply: unknown, source: string): Reply {
  const { success, data } = shape.safeParse(reply);
  if (success) return data;
  throw new EgressError('malformed', `The server answered, but not as ${source} does. Check the address.`);
}
