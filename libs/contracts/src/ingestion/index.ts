import { jobsOf } from '../core/operation';
import { changeOperations } from './changes';

export * from './alert';

export const ingestionOperations = { ...changeOperations };

export const ingestionJobs = jobsOf('ingestion', {});

export const ingestionErrors = { ALERT_SOURCES_UNAVAILABLE: 503 } as const;
