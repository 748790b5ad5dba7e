import { z } from 'zod';

const VIEWER = [
  'alerts:read',
  'diagnostics:read',
  'knowledge:read',
  'connections:read',
  'agents:read',
  'feedback:vote',
] as const;

/** A `write` covers a person's own things. The workspace's connections and knowledge bases need `manage`. */
const MEMBER = [
  ...VIEWER,
  'incidents:write',
  'alerts:silence',
  'changes:write',
  'diagnostics:write',
  'knowledge:write',
  'connections:write',
  'keys:write',
] as const;

const ADMIN = [
  ...MEMBER,
  'alerts:ingest',
  'alerts:manage',
  'knowledge:manage',
  'connections:manage',
  'approvals:decide',
  'agents:manage',
  'models:manage',
  'usage:read',
  'channels:manage',
  'feedback:read',
  'feedback:write',
  'people:manage',
  'settings:manage',
  'audit:read',
  'system:manage',
] as const;

export const permission = z.enum(ADMIN);
export type Permission = z.infer<typeof permission>;

export const BUILT_IN_ROLES = { admin: ADMIN, member: MEMBER, viewer: VIEWER } as const;
