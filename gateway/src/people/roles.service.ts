import { Injectable } from '@nestjs/common';
import {
  found,
  InquestError,
  type Caller,
  type Input,
  type Output,
  type Permission,
  type Role,
} from '@inquest/contracts';
import {
  Database,
  given,
  newestFirst,
  newId,
  olderThan,
  toPage,
  type Prisma,
  type Role as RoleRow,
  type Transaction,
} from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { requireAll, toGrant } from '../credentials/grants';

const COUNTED = { _count: { select: { memberships: true } } } as const;

function toRole({ id, name, permissions, builtIn, _count }: Prisma.RoleGetPayload<{ include: typeof COUNTED }>): Role {
  return { id, name, permissions: permissions as Permission[], builtIn, memberCount: _count.memberships };
}

/** Changes a workspace's people or roles under a lock, so that two admins cannot remove each other at once. */
export function changePeople<Result>(
  db: Database,
  workspaceId: string,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return db.transaction(async (tx) => {
    await tx.query('SELECT id FROM workspaces WHERE id = $1 FOR NO KEY UPDATE', [workspaceId]);
    return work(tx);
  });
}

export async function roleNamed(
  { prisma }: Pick<Transaction, 'prisma'>,
  workspaceId: string,
  name: string,
): Promise<RoleRow | undefined> {
  const roles = await prisma.role.findMany({ where: { workspaceId } });
  return roles.find((role) => role.name.toLowerCase() === name.toLowerCase());
}

export async function roleToGive(tx: Transaction, caller: Caller, name: string): Promise<RoleRow> {
  const role = await roleNamed(tx, caller.workspaceId, name);
  if (!role) throw new InquestError('INVALID_INPUT', `role: there is no role named ${name}`);
  requireAll(caller, role.permissions, 'That role');
  return role;
}

async function roleToChange({ prisma }: Transaction, caller: Caller, id: string): Promise<Role> {
  const role = toRole(
    found(await prisma.role.findFirst({ where: { workspaceId: caller.workspaceId, id }, include: COUNTED }), 'role'),
  );
  if (role.builtIn) throw new InquestError('CONFLICT', 'A built-in role cannot be changed. Make a new one instead.');
  requireAll(caller, role.permissions, 'This role');
  return role;
}

async function requireFreeName(tx: Transaction, workspaceId: string, name: string, ownId?: string): Promise<void> {
  const other = await roleNamed(tx, workspaceId, name);
  if (other && other.id !== ownId) throw new InquestError('CONFLICT', `There is already a role named ${other.name}.`);
}

@Injectable()
export class RolesService {
  constructor(private readonly db: Database) {}

  @Handles('listRoles')
  async list(
    { limit, cursor }: Input<'listRoles'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'listRoles'>> {
    const where = { workspaceId, ...olderThan(cursor) };
    return toPage(
      await this.db.prisma.role.findMany({ where, include: COUNTED, ...newestFirst(limit) }),
      limit,
      toRole,
    );
  }

  @Handles('createRole')
  create({ name, permissions }: Input<'createRole'>, { caller }: CallContext): Promise<Role> {
    const { workspaceId } = caller;
    return changePeople(this.db, workspaceId, async (tx) => {
      const granted = toGrant(caller, permissions, 'That role');
      await requireFreeName(tx, workspaceId, name);
      const data = { id: newId(), workspaceId, name, permissions: granted };
      return toRole(await tx.prisma.role.create({ data, include: COUNTED }));
    });
  }

  @Handles('updateRole')
  update({ id, name, permissions }: Input<'updateRole'>, { caller }: CallContext): Promise<Role> {
    const { workspaceId } = caller;
    return changePeople(this.db, workspaceId, async (tx) => {
      await roleToChange(tx, caller, id);
      const granted = permissions && toGrant(caller, permissions, 'That role');
      if (name) await requireFreeName(tx, workspaceId, name, id);
      const data = given({ name, permissions: granted });
      return toRole(await tx.prisma.role.update({ where: { workspaceId, id }, data, include: COUNTED }));
    });
  }

  @Handles('deleteRole')
  delete({ id }: Input<'deleteRole'>, { caller }: CallContext): Promise<Output<'deleteRole'>> {
    const { workspaceId } = caller;
    return changePeople(this.db, workspaceId, async (tx) => {
      const { memberCount } = await roleToChange(tx, caller, id);
      if (memberCount) throw new InquestError('CONFLICT', 'People still have this role. Give them another first.');
      await tx.prisma.role.delete({ where: { workspaceId, id } });
      return {};
    });
  }
}
