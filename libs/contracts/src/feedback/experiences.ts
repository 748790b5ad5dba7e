import { z } from 'zod';
import { operationsOf } from '../core/operation';
import { byId, id, nothing, page, pageQuery, time } from '../core/primitives';
import { feedbackReason } from './votes';

export const sortOrder = z.int().min(-1_000_000).max(1_000_000);

export const experience = z.object({
  id,
  agentId: id,
  content: z.string(),
  enabled: z.boolean(),
  sortOrder: z.int(),
  createdAt: time,
});

const listedExperience = experience.extend({
  /** What its feedback has as `experienceId`. Null if it was written by hand. */
  conversionId: id.nullable(),
  /** The first ten that it came from, for those who may read feedback. */
  feedback: z.array(z.object({ id, reason: feedbackReason, comment: z.string().nullable(), createdAt: time })),
  feedbackCount: z.int(),
  runCount: z.int(),
  /** About how much of the prompt it takes. */
  tokens: z.int(),
});

export const experienceOperations = operationsOf('feedback', {
  listExperiences: {
    summary: "List an agent's experiences, in the order of its prompt",
    route: 'GET /v1/agents/{id}/experiences',
    permission: 'agents:read',
    input: pageQuery.extend({ id }),
    output: page(listedExperience).extend({
      /** Over all pages. `room` is what the agent's model leaves for instructions and experiences; null with no model. */
      totals: z.object({ count: z.int(), enabled: z.int(), tokens: z.int(), room: z.int().nullable() }),
    }),
  },
  addExperience: {
    summary: 'Write an experience by hand',
    route: 'POST /v1/agents/{id}/experiences',
    permission: 'agents:manage',
    status: 201,
    input: byId.extend({ content: z.string(), sortOrder: sortOrder.optional() }),
    output: experience,
  },
  reorderExperiences: {
    summary: "Put these of an agent's experiences first, in this order",
    route: 'PUT /v1/agents/{id}/experiences/order',
    permission: 'agents:manage',
    input: byId.extend({ experienceIds: z.array(id).max(5000) }),
    output: nothing,
  },
  updateExperience: {
    summary: 'Edit, enable or disable an experience',
    route: 'PATCH /v1/experiences/{id}',
    permission: 'agents:manage',
    input: byId.extend({
      content: z.string().optional(),
      enabled: z.boolean().optional(),
      sortOrder: sortOrder.optional(),
    }),
    output: experience,
  },
  deleteExperience: {
    summary: 'Delete an experience',
    route: 'DELETE /v1/experiences/{id}',
    permission: 'agents:manage',
    input: byId,
    output: nothing,
  },
});

export type Experience = z.infer<typeof experience>;
export type ListedExperience = z.infer<typeof listedExperience>;
