import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id } from '../core/primitives';

export * from './report';

export const reportingOperations = {};

export const reportingJobs = jobsOf('reporting', {
  purgeReports: { payload: z.object({ diagnosticId: id }) },
});

export const reportingErrors = {} as const;
