import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id } from '../core/primitives';
import { approvalOperations } from './approvals';
import { callOperations } from './calls';
import { connectionOperations } from './connections';
import { systemReadingOperations } from './system';
import { pastAlertOperations } from './past-alerts';

export * from './approvals';
export * from './calls';
export * from './connections';
export * from './kinds';
export type { SystemReading } from './system';
export type * from './past-alerts';

export const toolsOperations = {
  ...callOperations,
  ...connectionOperations,
  ...approvalOperations,
  ...systemReadingOperations,
  ...pastAlertOperations,
};

export const toolsJobs = jobsOf('tools', {
  purgeToolResults: { payload: z.object({ diagnosticId: id }) },
});

export const toolsErrors = { ADDRESS_REFUSED: 400, APPROVAL_CLOSED: 409, CONNECTION_FAILED: 502 } as const;
