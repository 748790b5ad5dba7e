import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id } from '../core/primitives';
import { callOperations } from './calls';

export * from './calls';

export const toolsOperations = { ...callOperations };

export const toolsJobs = jobsOf('tools', {
  purgeToolResults: { payload: z.object({ diagnosticId: id }) },
});

export const toolsErrors = { ADDRESS_REFUSED: 400 } as const;
