import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id } from '../core/primitives';
import { experienceOperations } from './experiences';
import { triageOperations } from './triage';
import { voteOperations } from './votes';

export * from './experiences';
export * from './triage';
export * from './votes';

export const feedbackOperations = { ...voteOperations, ...triageOperations, ...experienceOperations };

export const feedbackJobs = jobsOf('feedback', {
  purgeFeedback: { payload: z.object({ diagnosticId: id }) },
});

export const feedbackErrors = {
  FEEDBACK_ALREADY_HANDLED: 409,
  FEEDBACK_MESSAGE_GONE: 410,
  AGENT_EXPERIENCE_CONTENT_INVALID: 400,
} as const;
