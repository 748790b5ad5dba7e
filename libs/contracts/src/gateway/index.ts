import { jobsOf } from '../core/operation';
import { accountOperations } from './account';
import { chatIdentityOperations } from './chat-identities';
import { peopleOperations } from './people';
import { systemOperations } from './system';
import { workspaceOperations } from './workspaces';

export * from './account';
export * from './chat-identities';
export * from './people';
export * from './settings';
export * from './system';
export * from './workspaces';

export const gatewayOperations = {
  ...accountOperations,
  ...workspaceOperations,
  ...peopleOperations,
  ...systemOperations,
  ...chatIdentityOperations,
};

export const gatewayJobs = jobsOf('gateway', {});

export const gatewayErrors = {
  SIGN_IN_FAILED: 401,
  WRONG_PASSWORD: 403,
  LAST_ADMIN: 409,
  LINK_EXPIRED: 410,
  UNSUPPORTED_MEDIA_TYPE: 415,
} as const;
