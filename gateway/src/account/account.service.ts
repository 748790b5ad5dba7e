import { Injectable } from '@nestjs/common';
import { found, InquestError, type Input, type Me, type Output } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { personOf } from '../credentials/grants';
import { notPaused } from '../credentials/pauses';
import type { Visit, VisitContext } from '../http/dispatcher';
import { hashPassword, Passwords } from '../sign-in/passwords';
import { Sessions } from '../sign-in/sessions';

/** Account changes need a browser session, because an account spans workspaces and an API key belongs to only one. */
function requireSession({ sessionHash }: Visit): string {
  if (!sessionHash) throw new InquestError('FORBIDDEN', 'An API key cannot do this. Sign in with a browser.');
  return sessionHash;
}

@Injectable()
export class AccountService {
  constructor(
    private readonly db: Database,
    private readonly passwords: Passwords,
    private readonly sessions: Sessions,
  ) {}

  @Handles('getMe')
  async get(_input: Input<'getMe'>, { caller }: CallContext): Promise<Me> {
    const me = await this.sessions.describe(personOf(caller));
    const workspaces = me.workspaces.filter(({ id }) => !caller.keyId || id === caller.workspaceId);
    return { ...me, permissions: [...caller.permissions], operator: caller.operator, workspaces };
  }

  @Handles('updateMe')
  async update({ name }: Input<'updateMe'>, { caller, visit }: VisitContext): Promise<Me> {
    requireSession(visit);
    const person = personOf(caller);
    await this.db.prisma.user.update({ where: { id: person.userId }, data: { name } });
    return this.sessions.describe(person);
  }

  @Handles('switchWorkspace')
  async switchWorkspace({ workspaceId }: Input<'switchWorkspace'>, { caller, visit }: VisitContext): Promise<Me> {
    const hash = requireSession(visit);
    const person = { ...personOf(caller), workspaceId };
    found(await this.db.prisma.membership.findFirst({ where: { ...person, ...notPaused() } }), 'workspace');
    return this.sessions.move(hash, person);
  }

  @Handles('changePassword')
  async changePassword(
    input: Input<'changePassword'>,
    { caller, visit }: VisitContext,
  ): Promise<Output<'changePassword'>> {
    const hash = requireSession(visit);
    const { id, email, passwordHash } = await this.db.prisma.user.findUniqueOrThrow({
      where: { id: personOf(caller).userId },
    });
    if (!email || !passwordHash) throw new InquestError('CONFLICT', 'This account has no password.');
    if (!(await this.passwords.matches(input.currentPassword, passwordHash, { email, address: visit.address }))) {
      const errors = [{ field: 'currentPassword', message: 'is wrong' }];
      throw new InquestError('WRONG_PASSWORD', 'The current password is wrong.', { errors });
    }
    const data = { passwordHash: await hashPassword(input.newPassword) };
    await this.db.transaction(async (tx) => {
      await tx.prisma.user.update({ where: { id }, data });
      // Across workspaces: a person has one password for all of them.
      await tx.query('DELETE FROM sessions WHERE user_id = $1 AND hash <> $2', [id, hash]);
    });
    return {};
  }
}
