import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id, time } from '../core/primitives';
import { agentOperations } from './agents';
import { checkOperations } from './checks';
import { backtestOperations } from './backtests';
import { conversationOperations } from './conversation';
import { declarationOperations } from './declarations';
import { diagnosticOperations } from './diagnostics';
import { modelOperations } from './models';
import { overviewOperations } from './overview';
import { systemModelOperations } from './system';

export * from './agents';
export type { CheckTrial, StoredCheck } from './checks';
export type * from './backtests';
export * from './conversation';
export type { StoredDeclaration } from './declarations';
export * from './events';
export * from './models';
export * from './records';
export type { BlindSpot, EntityRead, SystemEntity, SystemRefresh } from './system';

export const diagnosisOperations = {
  ...diagnosticOperations,
  ...backtestOperations,
  ...agentOperations,
  ...modelOperations,
  ...overviewOperations,
  ...systemModelOperations,
  ...declarationOperations,
  ...checkOperations,
  ...conversationOperations,
};

export const diagnosisJobs = jobsOf('diagnosis', {
  advanceRun: { payload: z.object({ runId: id, admission: z.int() }), maxAttempts: 6, final: true },
  /** An approval was decided, or has expired. */
  resumeRun: { payload: z.object({ runId: id }) },
  /** An incident's alerts ended at that time. It does nothing if they have fired since. */
  checkRecovery: { payload: z.object({ incidentId: id, endedAt: time }) },
  surveySystem: { payload: z.object({}), concurrency: 1, maxAttempts: 3, final: true },
  /** The episode that they are about has become an incident of its own. */
  moveDiagnostics: { payload: z.object({ diagnosticIds: z.array(id), incidentId: id }) },
  findOutages: { payload: z.object({ backtestId: id }), maxAttempts: 4, final: true },
  purgeDiagnostic: { payload: z.object({ diagnosticId: id }) },
});

export const diagnosisErrors = {
  AGENT_NOT_FOUND: 404,
  BACKTEST_IN_PROGRESS: 409,
  DIAGNOSTIC_FINISHED: 409,
  IDEMPOTENCY_KEY_REUSED: 422,
  RUN_IN_PROGRESS: 409,
  SHARES_PERSONAL: 409,
  SNAPSHOT_INVALID: 400,
  MODEL_NOT_FOUND: 404,
  BUDGET_SPENT: 402,
  LLM_CALL_FAILED: 502,
  LLM_TIMEOUT: 504,
} as const;
