import { InquestError, type Caller, type Permission } from '@inquest/contracts';

/** Nobody gives, or takes away, what they do not have. `subject` begins the refusal's sentence. */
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

/** The caller as the key of a membership. */
export function personOf({ workspaceId, userId }: Caller): Person {
  if (!userId) throw new InquestError('FORBIDDEN', 'Only a person may do this.');
  return { workspaceId, userId };
}

export interface Person {
  workspaceId: string;
  userId: string;
}

/** Managing the workspace's things is done through the operations that read and write one's own. */
const NEEDS: Partial<Record<Permission, Permission[]>> = {
  'knowledge:manage': ['knowledge:read', 'knowledge:write'],
  'connections:manage': ['connections:read', 'connections:write'],
};

/** What a role or a key is given: these permissions, and those without which they are of no use. */
export function toGrant(caller: Caller, permissions: readonly Permission[], subject: string): Permission[] {
  const all = [...new Set(permissions.flatMap((permission) => [...(NEEDS[permission] ?? []), permission]))];
  requireAll(caller, all, subject);
  return all;
}
