import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id } from '../core/primitives';
import { planningOperations } from './planning';

export * from './planning';

export const knowledgeOperations = { ...planningOperations };

export const knowledgeJobs = jobsOf('knowledge', {
  /** A diagnosis finished, was shared, was unshared or was deleted: its case follows. */
  syncCase: { payload: z.object({ diagnosticId: id }) },
  /** Someone voted that the result was wrong. */
  disputeCase: { payload: z.object({ diagnosticId: id }) },
});

export const knowledgeErrors = {} as const;
