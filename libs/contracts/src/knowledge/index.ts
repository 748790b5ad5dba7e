import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id } from '../core/primitives';
import { baseOperations } from './bases';
import { caseOperations } from './cases';
import { documentOperations } from './documents';
import { planningOperations } from './planning';
import { searchOperations } from './search';

export * from './bases';
export * from './cases';
export * from './documents';
export * from './formats';
export * from './planning';
export * from './search';

export const knowledgeOperations = {
  ...baseOperations,
  ...documentOperations,
  ...searchOperations,
  ...caseOperations,
  ...planningOperations,
};

export const knowledgeJobs = jobsOf('knowledge', {
  indexDocuments: { payload: z.object({ documentIds: z.array(id) }), concurrency: 2, maxAttempts: 5 },
  /** A diagnosis finished, was shared, was unshared, was deleted or was voted on: its case follows. */
  syncCase: { payload: z.object({ diagnosticId: id }) },
});

export const knowledgeErrors = {} as const;
