import { InquestError, type Caller, type Permission } from '@inquest/contracts';

/**
 * Throws unless the caller has all of these permissions. Nobody may grant or remove one that they lack. `subject`
 * starts the error message.
 */
export function requireAll(caller: Caller, permissions: readonly string[], subject: string): void {
  const lacking = permissions.filter((permission) => !caller.permissions.includes(permission as Permission));
  if (lacking.length)
    throw new InquestError('FORBIDDEN', `${subject} has permissions that you lack: ${lacking.join(', ')}.`);
}

export function requireOperator({ operator }: Caller): void {
  if (!operator)
    throw new InquestError(
      'FORBIDDEN',
      'Only the operator may do this, in a browser or with a key that has no scopes.',
    );
}

/** Gives the caller's workspace and user, which identify a membership. It throws if the caller is not a person. */
export function personOf({ workspaceId, userId }: Caller): Person {
  if (!userId) throw new InquestError('FORBIDDEN', 'Only a person may do this.');
  return { workspaceId, userId };
}

export interface Person {
  workspaceId: string;
  userId: string;
}

/** A `manage` permission is used through the read and write operations, so it needs those permissions too. */
const NEEDS: Partial<Record<Permission, Permission[]>> = {
  'knowledge:manage': ['knowledge:read', 'knowledge:write'],
  'connections:manage': ['connections:read', 'connections:write'],
};

/** Lists what a role or a key is granted: these permissions, and those that they depend on. */
export function toGrant(caller: Caller, permissions: readonly Permission[], subject: string): Permission[] {
  const all = [...new Set(permissions.flatMap((permission) => [...(NEEDS[permission] ?? []), permission]))];
  requireAll(caller, all, subject);
  return all;
}
