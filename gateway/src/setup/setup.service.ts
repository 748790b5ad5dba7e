import { Injectable } from '@nestjs/common';
import { InquestError, type Input, type Me, type Output } from '@inquest/contracts';
import { Database, given, isUniqueViolation } from '@inquest/db';
import { Handles } from '@inquest/rpc';
import { Config } from '@inquest/runtime';
import type { VisitContext } from '../http/dispatcher';
import { OIDC_PATH } from '../oidc/provider';
import { hashPassword } from '../sign-in/passwords';
import { linkExpired, Sessions } from '../sign-in/sessions';
import { FirstStart } from '../workspaces/first-start';

/** Lets whoever can read the server's output claim the operator's account, once. */
@Injectable()
export class SetupService {
  constructor(
    private readonly db: Database,
    private readonly config: Config,
    private readonly firstStart: FirstStart,
    private readonly sessions: Sessions,
  ) {}

  /** Makes a new set-up link, unless the account has been claimed. */
  async link(): Promise<string | undefined> {
    return (await this.isNeeded()) ? (await this.sessions.newLink('setup', this.firstStart.operator)).url : undefined;
  }

  @Handles('getSetupStatus')
  async status(): Promise<Output<'getSetupStatus'>> {
    const { INQUEST_OIDC_ISSUER: issuer, INQUEST_OIDC_NAME: name } = this.config.env;
    return { setupNeeded: await this.isNeeded(), oidc: issuer ? { name, url: OIDC_PATH } : null };
  }

  @Handles('setUp')
  async setUp(
    { token, name, email, password, workspaceName, language }: Input<'setUp'>,
    { visit }: VisitContext,
  ): Promise<Me> {
    visit.actor = this.firstStart.operator;
    const claimed = this.db.transaction(async (tx) => {
      const person = await this.sessions.spendLink(tx, 'setup', token);
      const data = { name, email, passwordHash: await hashPassword(password) };
      // Each start printed its own link. Once one is used, the others must stop working.
      const { count } = await tx.prisma.user.updateMany({ where: { id: person.userId, email: null }, data });
      if (!count) throw linkExpired();
      await tx.prisma.workspace.update({
        where: { id: person.workspaceId },
        data: given({ name: workspaceName, language }),
      });
      return person;
    });
    const person = await claimed.catch((error: unknown) => {
      // Whoever failed to claim the account is not the operator.
      visit.actor = undefined;
      throw isUniqueViolation(error) ? new InquestError('CONFLICT', 'Another account has this email address.') : error;
    });
    return this.sessions.open(person, visit);
  }

  private async isNeeded(): Promise<boolean> {
    return (await this.db.prisma.user.count({ where: { id: this.firstStart.operator.userId, email: null } })) > 0;
  }
}
