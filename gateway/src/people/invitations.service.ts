import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import {
  found,
  InquestError,
  invalidInput,
  name,
  newPassword,
  type Input,
  type Invitation,
  type Me,
  type Output,
} from '@inquest/contracts';
import {
  Database,
  iso,
  isUniqueViolation,
  newestFirst,
  newId,
  olderThan,
  toPage,
  type Prisma,
  type User,
} from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { Config } from '@inquest/runtime';
import { personOf } from '../credentials/grants';
import { nextPause } from '../credentials/pauses';
import { DAY_MS, fromNow, hashOf, newToken } from '../credentials/tokens';
import type { Visit, VisitContext } from '../http/dispatcher';
import { hashPassword, Passwords } from '../sign-in/passwords';
import { linkExpired, Sessions } from '../sign-in/sessions';
import { changePeople, roleToGive } from './roles.service';

const INVITATION_MS = 7 * DAY_MS;
const WITH_ROLE = { role: { include: { workspace: true } } } as const;
const newAccount = z.object({ name, password: newPassword });

type InvitationRow = Prisma.InvitationGetPayload<{ include: typeof WITH_ROLE }>;

function toInvitation({ id, email, role, expiresAt }: InvitationRow): Invitation {
  return { id, email, role: role.name, expiresAt: iso(expiresAt) };
}

async function accountFor(email: string, input: Input<'acceptInvitation'>): Promise<Prisma.UserCreateInput> {
  const { data, error } = newAccount.safeParse(input);
  if (error) throw invalidInput(error);
  return { id: newId(), email, name: data.name, passwordHash: await hashPassword(data.password) };
}

@Injectable()
export class InvitationsService {
  constructor(
    private readonly db: Database,
    private readonly config: Config,
    private readonly passwords: Passwords,
    private readonly sessions: Sessions,
  ) {}

  @Handles('listInvitations')
  async list({ limit, cursor }: Input<'listInvitations'>, { caller }: CallContext): Promise<Output<'listInvitations'>> {
    const where = { workspaceId: caller.workspaceId, expiresAt: { gt: new Date() }, ...olderThan(cursor) };
    return toPage(
      await this.db.prisma.invitation.findMany({ where, include: WITH_ROLE, ...newestFirst(limit) }),
      limit,
      toInvitation,
    );
  }

  @Handles('createInvitation')
  create({ email, role }: Input<'createInvitation'>, { caller }: CallContext): Promise<Output<'createInvitation'>> {
    const { workspaceId, userId: invitedById } = personOf(caller);
    return changePeople(this.db, workspaceId, async (tx) => {
      const { id: roleId } = await roleToGive(tx, caller, role);
      if (await tx.prisma.membership.count({ where: { workspaceId, user: { email } } })) {
        throw new InquestError('CONFLICT', `${email} is already in this workspace.`);
      }
      const { token, hash } = newToken();
      await tx.prisma.invitation.deleteMany({ where: { workspaceId, email } });
      const data = {
        id: newId(),
        workspaceId,
        email,
        roleId,
        hash,
        invitedById,
        keyId: caller.keyId,
        expiresAt: fromNow(INVITATION_MS),
      };
      const row = await tx.prisma.invitation.create({ data, include: WITH_ROLE });
      return { ...toInvitation(row), token, url: `${this.config.publicUrl}/join#token=${token}` };
    });
  }

  @Handles('revokeInvitation')
  async revoke({ id }: Input<'revokeInvitation'>, { caller }: CallContext): Promise<Output<'revokeInvitation'>> {
    const { count } = await this.db.prisma.invitation.deleteMany({ where: { workspaceId: caller.workspaceId, id } });
    found(count || null, 'invitation');
    return {};
  }

  @Handles('previewInvitation')
  async preview({ token }: Input<'previewInvitation'>): Promise<Output<'previewInvitation'>> {
    const { email, role, user } = await this.byToken(token);
    return { workspaceName: role.workspace.name, email, role: role.name, hasAccount: user !== null };
  }

  @Handles('acceptInvitation')
  async accept(input: Input<'acceptInvitation'>, { visit }: VisitContext): Promise<Me> {
    const { id, workspaceId, email, roleId, user } = await this.byToken(input.token);
    const signedIn = user !== null && visit.caller.userId === user.id;
    if (user && !signedIn) await this.requirePassword(email, user, input.password, visit);
    const account = user ?? (await accountFor(email, input));
    const person = { workspaceId, userId: account.id };
    const pausesAt = user && !user.passwordHash ? nextPause(this.config) : null;
    visit.actor = person;
    await changePeople(this.db, workspaceId, async ({ prisma }) => {
      if (!(await prisma.invitation.deleteMany({ where: { workspaceId, id } })).count) throw linkExpired();
      if (!user) await prisma.user.create({ data: account });
      await prisma.membership.createMany({ data: { ...person, roleId, pausesAt }, skipDuplicates: true });
    }).catch((error: unknown) => {
      throw isUniqueViolation(error)
        ? new InquestError('CONFLICT', 'This address has just got an account. Open the link again.')
        : error;
    });
    if (signedIn && visit.sessionHash) return this.sessions.move(visit.sessionHash, person);
    return this.sessions.open(person, visit);
  }

  /** The inviter has seen the link, so the link alone must not sign in to an existing account. */
  private async requirePassword(
    email: string,
    { passwordHash }: User,
    password = '',
    { address }: Visit,
  ): Promise<void> {
    if (!passwordHash) throw new InquestError('FORBIDDEN', `Sign in as ${email} first, then open this link again.`);
    if (await this.passwords.matches(password, passwordHash, { email, address })) return;
    const errors = [{ field: 'password', message: 'is wrong' }];
    throw new InquestError('WRONG_PASSWORD', `${email} already has an account, and this is not its password.`, {
      errors,
    });
  }

  private async byToken(token: string): Promise<InvitationRow & { user: User | null }> {
    const where = { hash: hashOf(token), expiresAt: { gt: new Date() } };
    const invitation = await this.db.acrossWorkspaces.invitation.findFirst({ where, include: WITH_ROLE });
    if (!invitation) throw linkExpired();
    return { ...invitation, user: await this.db.prisma.user.findUnique({ where: { email: invitation.email } }) };
  }
}
