import { can, InquestError, type Caller } from '@inquest/contracts';

interface Owned {
  ownerId: string | null;
}

/** The caller must already be able to see the base, so it is either the workspace's or their own. */
export function mayChange(caller: Caller, base: Owned): boolean {
  return can(caller, 'knowledge:write') && (base.ownerId !== null || can(caller, 'knowledge:manage'));
}

export function requireChangeable(caller: Caller, base: Owned): void {
  if (mayChange(caller, base)) return;
  const permission = 'knowledge:manage';
  throw new InquestError('FORBIDDEN', `Changing the workspace's knowledge needs the permission ${permission}.`, {
    permission,
  });
}
