import { Injectable } from '@nestjs/common';
import { found, InquestError, type Caller, type Input, type Member, type Output } from '@inquest/contracts';
import { Database, iso, toPage, type Prisma, type Role, type Transaction } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { requireAll } from '../credentials/grants';
import { removePerson } from '../keys/revoking';
import { FirstStart } from '../workspaces/first-start';
import { changePeople, roleToGive } from './roles.service';

const DETAILS = { user: true, role: true, _count: { select: { keys: true } } } as const;

type MemberRow = Prisma.MembershipGetPayload<{ include: typeof DETAILS }>;

function toMember({ user: { id, name, email, operator }, role, _count, createdAt }: MemberRow): Member {
  return { id, name, email, role: role.name, operator, keyCount: _count.keys, joinedAt: iso(createdAt) };
}

/** Whether whoever has this role is the workspace's only admin. */
export async function isLastAdmin({ prisma }: Transaction, { id, workspaceId, name }: Role): Promise<boolean> {
  return name === 'admin' && (await prisma.membership.count({ where: { workspaceId, roleId: id } })) === 1;
}

@Injectable()
export class MembersService {
  constructor(
    private readonly db: Database,
    private readonly firstStart: FirstStart,
  ) {}

  @Handles('listMembers')
  async list(
    { limit, cursor }: Input<'listMembers'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'listMembers'>> {
    const rows = await this.db.prisma.membership.findMany({
      where: { workspaceId, userId: { gt: cursor ?? '' } },
      include: DETAILS,
      orderBy: { userId: 'asc' },
      take: limit + 1,
    });
    return toPage(rows.map(toMember), limit, (member) => member);
  }

  @Handles('updateMember')
  update({ id: userId, role: name }: Input<'updateMember'>, { caller }: CallContext): Promise<Member> {
    const { workspaceId } = caller;
    return changePeople(this.db, workspaceId, async (tx) => {
      const member = await this.find(tx, workspaceId, userId);
      const role = await roleToGive(tx, caller, name);
      if (role.id === member.roleId) return toMember(member);
      await this.requireChangeable(tx, caller, member);
      // Their open invitations may grant more than their new role is allowed to.
      await tx.prisma.invitation.deleteMany({ where: { workspaceId, invitedById: userId } });
      const where = { workspaceId_userId: { workspaceId, userId } };
      return toMember(await tx.prisma.membership.update({ where, data: { roleId: role.id }, include: DETAILS }));
    });
  }

  @Handles('removeMember')
  remove({ id: userId }: Input<'removeMember'>, { caller }: CallContext): Promise<Output<'removeMember'>> {
    const { workspaceId } = caller;
    return changePeople(this.db, workspaceId, async (tx) => {
      await this.requireChangeable(tx, caller, await this.find(tx, workspaceId, userId));
      await removePerson(tx, { workspaceId, userId });
      return {};
    });
  }

  private async find({ prisma }: Transaction, workspaceId: string, userId: string): Promise<MemberRow> {
    return found(await prisma.membership.findFirst({ where: { workspaceId, userId }, include: DETAILS }), 'member');
  }

  private async requireChangeable(
    tx: Transaction,
    caller: Caller,
    { workspaceId, role, user }: MemberRow,
  ): Promise<void> {
    requireAll(caller, role.permissions, 'This person');
    if (await isLastAdmin(tx, role)) {
      throw new InquestError('LAST_ADMIN', 'A workspace needs an admin. Make someone else admin first.');
    }
    if (!user.operator) return;
    if (!caller.operator)
      throw new InquestError('FORBIDDEN', "Only the operator may change the operator's membership.");
    if (workspaceId === this.firstStart.operator.workspaceId) {
      throw new InquestError('CONFLICT', 'The operator is always an admin of the first workspace.');
    }
  }
}
