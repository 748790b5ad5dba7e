import { jobsOf } from '../core/operation';

export const gatewayOperations = {};

export const gatewayJobs = jobsOf('gateway', {});

export const gatewayErrors = {} as const;
