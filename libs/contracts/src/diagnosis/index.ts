import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id } from '../core/primitives';
import { agentOperations } from './agents';
import { diagnosticOperations } from './diagnostics';

export * from './agents';
export * from './events';
export * from './records';

export const diagnosisOperations = { ...diagnosticOperations, ...agentOperations };

export const diagnosisJobs = jobsOf('diagnosis', {
  advanceRun: { payload: z.object({ runId: id }), maxAttempts: 6 },
  /** An approval was decided, or has expired. */
  resumeRun: { payload: z.object({ runId: id }) },
  purgeDiagnostic: { payload: z.object({ diagnosticId: id }) },
});

export const diagnosisErrors = {
  AGENT_NOT_FOUND: 404,
  DIAGNOSTIC_FINISHED: 409,
  IDEMPOTENCY_KEY_REUSED: 422,
  SNAPSHOT_INVALID: 400,
} as const;
