import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id } from '../core/primitives';
import { writingOperations } from './writing';

export * from './report';
export * from './writing';

export const reportingOperations = { ...writingOperations };

export const reportingJobs = jobsOf('reporting', {
  purgeReports: { payload: z.object({ diagnosticId: id }) },
});

export const reportingErrors = {} as const;
