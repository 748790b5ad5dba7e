import { jobsOf } from '../core/operation';

export const gatewayOperations = {};

export const gatewayJobs = jobsOf('gateway', {});

export const gatewayErrors = { UNSUPPORTED_MEDIA_TYPE: 415 } as const;
