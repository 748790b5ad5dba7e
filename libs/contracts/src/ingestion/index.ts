import { z } from 'zod';
import { jobsOf } from '../core/operation';
import { id, nothing } from '../core/primitives';
import { changeOperations } from './changes';
import { incidentOperations } from './incidents';
import { intakeOperations } from './intake';
import { sourceOperations } from './sources';

export * from './alert';
export * from './incidents';
export * from './intake';
export * from './sources';

export const ingestionOperations = {
  ...sourceOperations,
  ...intakeOperations,
  ...incidentOperations,
  ...changeOperations,
};

export const ingestionJobs = jobsOf('ingestion', {
  /** Applies the rules and the hourly cap to all of a workspace's incidents that are due. */
  admitIncidents: { payload: nothing },
  startIncidentDiagnosis: { payload: z.object({ requestId: id }) },
});

export const ingestionErrors = {
  ALERT_SOURCES_UNAVAILABLE: 503,
  PAYLOAD_UNREADABLE: 400,
  SIGNATURE_INVALID: 401,
} as const;
