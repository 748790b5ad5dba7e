import type { Permission } from './permissions';

/** Whom work is done for. This is what is stored; permissions are looked up when the work runs. */
export interface Principal {
  workspaceId: string;
  /** Null when the workspace itself acts, as when a rule starts a diagnosis. */
  userId: string | null;
  keyId: string | null;
}

export interface Caller extends Principal {
  permissions: readonly Permission[];
  /** Runs the instance, and so may reach its network and start programs on its host. */
  operator: boolean;
  via: 'web' | 'api' | 'system';
}

export const can = (caller: Caller, needed: Permission): boolean => caller.permissions.includes(needed);
