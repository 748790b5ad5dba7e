import { Injectable } from '@nestjs/common';
import { InquestError, type Input, type Me, type Output } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { personOf, requireOperator } from '../credentials/grants';
import type { VisitContext } from '../http/dispatcher';
import { Passwords } from './passwords';
import { Sessions } from './sessions';

@Injectable()
export class SignInService {
  constructor(
    private readonly db: Database,
    private readonly passwords: Passwords,
    private readonly sessions: Sessions,
  ) {}

  @Handles('signIn')
  async signIn({ email, password }: Input<'signIn'>, { visit }: VisitContext): Promise<Me> {
    const user = await this.db.prisma.user.findUnique({ where: { email } });
    const matches = await this.passwords.matches(password, user?.passwordHash ?? null, {
      email,
      address: visit.address,
    });
    const person = await this.sessions.lastEntered(user?.id ?? '');
    visit.actor = person ?? undefined;
    if (!matches) throw new InquestError('SIGN_IN_FAILED', 'The email address or the password is wrong.');
    if (!person)
      throw new InquestError(
        'FORBIDDEN',
        'You are in no workspace, or only through single sign-on. Use that, or ask an admin for an invitation.',
      );
    return this.sessions.open(person, visit);
  }

  @Handles('signInWithLink')
  async signInWithLink({ token }: Input<'signInWithLink'>, { visit }: VisitContext): Promise<Me> {
    return this.sessions.open(await this.sessions.spendLink(this.db, 'sign-in', token), visit);
  }

  /**
   * Only the operator may do this. A session reaches all of a person's workspaces, so it would widen anyone else's key.
   */
  @Handles('createSignInLink')
  async createLink({ next }: Input<'createSignInLink'>, { caller }: CallContext): Promise<Output<'createSignInLink'>> {
    requireOperator(caller);
    return this.sessions.newLink('sign-in', { ...personOf(caller), keyId: caller.keyId }, next);
  }

  @Handles('signOut')
  async signOut(_input: Input<'signOut'>, { caller, visit }: VisitContext): Promise<Output<'signOut'>> {
    if (visit.sessionHash) {
      visit.actor = personOf(caller);
      await this.sessions.close(visit.sessionHash);
    }
    visit.cookie = { token: '', expiresAt: new Date(0) };
    return {};
  }
}
