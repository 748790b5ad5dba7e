export type * from './telemetry';
