import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id, name, nothing, page, pageQuery } from '../core/primitives';

const allowed = z.array(id).max(500).nullable();

const settings = z.object({
  name,
  instructions: z.string().max(8000),
  /** Null is the workspace's default model. */
  modelId: id.nullable(),
  /** Null allows all that the caller may use. A list is still cut down to the caller's. */
  connectionIds: allowed,
  knowledgeBaseIds: allowed,
  /** Limits on the model's part of one run. */
  maxToolCalls: z.int().min(0).max(100),
  maxSeconds: z.int().min(5).max(1800),
  maxTokens: z.int().min(4000).max(5_000_000),
});

export const agent = settings.extend({ id, isDefault: z.boolean() });

export const agentOperations = operationsOf('diagnosis', {
  listAgents: {
    summary: 'List agents. One exists from the start',
    route: 'GET /v1/agents',
    permission: 'agents:read',
    input: pageQuery,
    output: page(agent),
  },
  getAgent: {
    summary: 'Read an agent',
    route: 'GET /v1/agents/{id}',
    permission: 'agents:read',
    input: byId,
    output: agent,
  },
  createAgent: {
    summary: 'Add an agent',
    route: 'POST /v1/agents',
    permission: 'agents:manage',
    status: 201,
    input: settings.partial().extend({ name }),
    output: agent,
  },
  updateAgent: {
    summary: 'Change an agent, or make it the default',
    route: 'PATCH /v1/agents/{id}',
    permission: 'agents:manage',
    input: settings.partial().extend({ id, isDefault: z.literal(true).optional() }),
    output: agent,
  },
  deleteAgent: {
    summary: 'Delete an agent. Its diagnoses and usage are kept',
    route: 'DELETE /v1/agents/{id}',
    permission: 'agents:manage',
    input: byId,
    output: nothing,
  },
});

export type Agent = z.infer<typeof agent>;
