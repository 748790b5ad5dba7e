import { Injectable } from '@nestjs/common';
import { found, InquestError, type Caller, type ChatIdentity, type Input, type Output } from '@inquest/contracts';
import { Database, iso, newId, type ChatIdentity as Row, type ChatLink } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { Config } from '@inquest/runtime';
import { personOf } from '../credentials/grants';
import { fromNow, hashOf, HOUR_MS, newToken } from '../credentials/tokens';

const LINK_MS = HOUR_MS / 4;

const expired = (): InquestError =>
  new InquestError('LINK_EXPIRED', 'This link was used, has expired, or is for a workspace that you are not in.');

function toIdentity({ id, platform, chatUserId, createdAt }: Row): ChatIdentity {
  return { id, platform, chatUserId, createdAt: iso(createdAt) };
}

@Injectable()
export class ChatIdentitiesService {
  constructor(
    private readonly db: Database,
    private readonly config: Config,
  ) {}

  @Handles('createChatLink')
  async createLink(chatUser: Input<'createChatLink'>, { caller }: CallContext): Promise<Output<'createChatLink'>> {
    const { workspaceId } = caller;
    const { token, hash } = newToken();
    await this.db.prisma.chatLink.deleteMany({ where: { workspaceId, expiresAt: { lt: new Date() } } });
    await this.db.prisma.chatLink.create({ data: { hash, workspaceId, ...chatUser, expiresAt: fromNow(LINK_MS) } });
    return { url: `${this.config.publicUrl}/link-chat#token=${token}` };
  }

  @Handles('previewChatLink')
  async preview({ token }: Input<'previewChatLink'>, { caller }: CallContext): Promise<Output<'previewChatLink'>> {
    const { platform, chatUserId, workspaceName } = await this.linkOf(token, caller);
    return { platform, chatUserId, workspaceName };
  }

  @Handles('acceptChatLink')
  async accept({ token }: Input<'acceptChatLink'>, { caller }: CallContext): Promise<ChatIdentity> {
    const { hash, workspaceId, app, chatUserId, platform } = await this.linkOf(token, caller);
    // A linked chat user gets all of a person's permissions and outlives any key, so a key must not create the link.
    if (caller.via !== 'web') throw new InquestError('FORBIDDEN', 'Open this link in a browser, and sign in.');
    const chatUser = { workspaceId, app, chatUserId };
    return this.db.transaction(async ({ prisma }) => {
      if (!(await prisma.chatLink.deleteMany({ where: { workspaceId, hash } })).count) throw expired();
      await prisma.chatLink.deleteMany({ where: chatUser });
      await prisma.chatIdentity.deleteMany({ where: chatUser });
      const data = { id: newId(), ...chatUser, platform, userId: personOf(caller).userId };
      return toIdentity(await prisma.chatIdentity.create({ data }));
    });
  }

  @Handles('listChatIdentities')
  async list(_: Input<'listChatIdentities'>, { caller }: CallContext): Promise<Output<'listChatIdentities'>> {
    const where = personOf(caller);
    return { items: (await this.db.prisma.chatIdentity.findMany({ where, orderBy: { id: 'desc' } })).map(toIdentity) };
  }

  @Handles('unlinkChatIdentity')
  async unlink({ id }: Input<'unlinkChatIdentity'>, { caller }: CallContext): Promise<Output<'unlinkChatIdentity'>> {
    const where = { id, ...personOf(caller) };
    found((await this.db.prisma.chatIdentity.deleteMany({ where })).count || null, 'chat identity');
    return {};
  }

  /** A browser may be in another of the person's workspaces when they follow the link. */
  private async linkOf(token: string, caller: Caller): Promise<ChatLink & { workspaceName: string }> {
    const where = { hash: hashOf(token), expiresAt: { gt: new Date() } };
    const link = await this.db.acrossWorkspaces.chatLink.findFirst({ where });
    if (!link || (caller.via !== 'web' && link.workspaceId !== caller.workspaceId)) throw expired();
    const membership = await this.db.prisma.membership.findFirst({
      where: { workspaceId: link.workspaceId, userId: personOf(caller).userId },
      include: { workspace: true },
    });
    if (!membership) throw expired();
    return { ...link, workspaceName: membership.workspace.name };
  }
}
