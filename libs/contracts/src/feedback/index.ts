import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id } from '../core/primitives';

export const feedbackOperations = {};

export const feedbackJobs = jobsOf('feedback', {
  purgeFeedback: { payload: z.object({ diagnosticId: id }) },
});

export const feedbackErrors = {} as const;
