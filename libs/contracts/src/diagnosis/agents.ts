import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { id, page, pageQuery } from '../core/primitives';

export const agent = z.object({ id, name: z.string(), isDefault: z.boolean() });

export const agentOperations = operationsOf('diagnosis', {
  listAgents: {
    summary: 'List agents. One exists from the start',
    route: 'GET /v1/agents',
    permission: 'agents:read',
    input: pageQuery,
    output: page(agent),
  },
});

export type Agent = z.infer<typeof agent>;
