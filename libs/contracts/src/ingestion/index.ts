import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id, nothing } from '../core/primitives';
import { changeOperations } from './changes';
import { handlingOperations } from './handling';
import { historyOperations } from './history';
import { incidentOperations } from './incidents';
import { intakeOperations } from './intake';
import { silenceOperations } from './silences';
import { sourceOperations } from './sources';

export * from './alert';
export * from './handling';
export type * from './history';
export * from './incidents';
export * from './intake';
export * from './silences';
export * from './sources';

export const ingestionOperations = {
  ...sourceOperations,
  ...intakeOperations,
  ...incidentOperations,
  ...handlingOperations,
  ...silenceOperations,
  ...changeOperations,
  ...historyOperations,
};

export const ingestionJobs = jobsOf('ingestion', {
  /** Applies the rules and the hourly cap to all of a workspace's incidents that are due. */
  admitIncidents: { payload: nothing },
  startIncidentDiagnosis: { payload: z.object({ requestId: id }) },
  /** A diagnosis of an incident has ended. */
  weighVerdict: { payload: z.object({ incidentId: id, diagnosticId: id }) },
});

export const ingestionErrors = {
  ALERT_SOURCES_UNAVAILABLE: 503,
  PAYLOAD_UNREADABLE: 400,
  SIGNATURE_INVALID: 401,
  SILENCE_FAILED: 502,
} as const;
