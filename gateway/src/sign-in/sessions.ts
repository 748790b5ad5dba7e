import { Injectable } from '@nestjs/common';
import { InquestError, type Me, type Permission } from '@inquest/contracts';
import { Database, type Transaction } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { Config } from '@inquest/runtime';
import type { Person } from '../credentials/grants';
import { notPaused } from '../credentials/pauses';
import { DAY_MS, fromNow, hashOf, HOUR_MS, newToken } from '../credentials/tokens';
import type { Visit } from '../http/dispatcher';
import { toWorkspace } from '../workspaces/workspaces.service';

const SESSION_MS = 30 * DAY_MS;
const LINK_MS = { setup: 7 * DAY_MS, 'sign-in': HOUR_MS };

type Purpose = keyof typeof LINK_MS;

/** A link that an API key made, and the session that the link opens, end when that key does. */
type LinkOwner = Person & { keyId?: string | null };

export const linkExpired = (): InquestError =>
  new InquestError('LINK_EXPIRED', 'This link has been used, or has expired.');

/** Manages browser sessions, and the one-time links that open them. */
@Injectable()
export class Sessions {
  constructor(
    private readonly db: Database,
    private readonly config: Config,
  ) {}

  async open(
    { keyId = null, ...person }: LinkOwner,
    visit: Pick<Visit, 'sessionHash' | 'actor' | 'cookie'>,
    lifeMs = SESSION_MS,
  ): Promise<Me> {
    const { token, hash } = newToken();
    const expiresAt = fromNow(lifeMs);
    visit.actor = person;
    if (visit.sessionHash) await this.close(visit.sessionHash);
    await this.db.prisma.session.create({ data: { ...person, keyId, hash, expiresAt } });
    visit.cookie = { token, expiresAt };
    return this.enter(person);
  }

  async close(hash: string): Promise<void> {
    await this.db.acrossWorkspaces.session.deleteMany({ where: { hash } });
  }

  async move(hash: string, person: Person): Promise<Me> {
    await this.db.acrossWorkspaces.session.updateMany({ where: { hash }, data: person });
    return this.enter(person);
  }

  private async enter(person: Person): Promise<Me> {
    await this.db.prisma.membership.updateMany({ where: person, data: { enteredAt: new Date() } });
    return this.describe(person);
  }

  async lastEntered(userId: string): Promise<Person | null> {
    return this.db.acrossWorkspaces.membership.findFirst({
      where: { userId, ...notPaused() },
      orderBy: [{ enteredAt: 'desc' }, { workspaceId: 'asc' }],
      select: { workspaceId: true, userId: true },
    });
  }

  async describe({ workspaceId, userId }: Person): Promise<Me> {
    const user = await this.db.prisma.user.findUnique({
      where: { id: userId },
      include: { memberships: { include: { workspace: true, role: true }, orderBy: { workspaceId: 'asc' } } },
    });
    const current = user?.memberships.find((membership) => membership.workspaceId === workspaceId);
    if (!user || !current) throw new InquestError('UNAUTHENTICATED', 'You are no longer in this workspace.');
    return {
      user: {
        id: user.id,
        name: user.name,
        email: user.email,
        hasPassword: user.passwordHash !== null,
        hasOidc: user.oidcIdentity !== null,
      },
      workspace: toWorkspace(current.workspace),
      role: current.role.name,
      permissions: current.role.permissions as Permission[],
      operator: user.operator,
      workspaces: user.memberships.map(({ workspace, role }) => ({
        id: workspace.id,
        name: workspace.name,
        role: role.name,
      })),
    };
  }

  /** The token goes in the URL's fragment, so it reaches no log, and a chat's link preview cannot use it up. */
  async newLink(purpose: Purpose, person: LinkOwner, next?: string): Promise<{ url: string; expiresAt: string }> {
    const { token, hash } = newToken();
    const expiresAt = fromNow(LINK_MS[purpose]);
    await this.db.prisma.oneTimeLink.create({ data: { ...person, hash, purpose, expiresAt } });
    const fragment = new URLSearchParams({ token, ...(next && { next }) });
    return { url: `${this.config.publicUrl}/${purpose}#${fragment}`, expiresAt: expiresAt.toISOString() };
  }

  async spendLink(sql: Pick<Transaction, 'query'>, purpose: Purpose, token: string): Promise<LinkOwner> {
    // Across workspaces: the link is what says which workspace to open.
    const [person] = await sql.query<LinkOwner>(
      `DELETE FROM one_time_links WHERE hash = $1 AND purpose = $2 AND expires_at > now()
       RETURNING workspace_id AS "workspaceId", user_id AS "userId", key_id AS "keyId"`,
      [hashOf(token), purpose],
    );
    if (!person) throw linkExpired();
    return person;
  }

  @Every(HOUR_MS)
  async sweep(): Promise<void> {
    const { session, oneTimeLink, invitation, passwordAttempt } = this.db.acrossWorkspaces;
    const where = { expiresAt: { lt: new Date() } };
    await session.deleteMany({ where });
    await oneTimeLink.deleteMany({ where });
    await invitation.deleteMany({ where });
    await passwordAttempt.deleteMany({ where });
  }
}
