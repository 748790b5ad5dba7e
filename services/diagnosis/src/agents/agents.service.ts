import { Injectable } from '@nestjs/common';
import { InquestError, type Input, type Output } from '@inquest/contracts';
import { Database, newestFirst, newId, olderThan, toPage, type Agent } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';

@Injectable()
export class AgentsService {
  constructor(private readonly db: Database) {}

  @Handles('listAgents')
  async list(
    { limit, cursor }: Input<'listAgents'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'listAgents'>> {
    await this.defaultOf(workspaceId);
    const rows = await this.db.prisma.agent.findMany({
      where: { workspaceId, deletedAt: null, ...olderThan(cursor) },
      ...newestFirst(limit),
    });
    return toPage(rows, limit, ({ id, name, isDefault }) => ({ id, name, isDefault }));
  }

  find(workspaceId: string, id: string): Promise<Agent | null> {
    return this.db.prisma.agent.findFirst({ where: { workspaceId, id, deletedAt: null } });
  }

  /** The agent that was asked for, or else the default one. */
  async choose(workspaceId: string, id?: string): Promise<Agent> {
    const agent = await (id ? this.find(workspaceId, id) : this.defaultOf(workspaceId));
    if (!agent) throw new InquestError('AGENT_NOT_FOUND', 'There is no such agent.');
    return agent;
  }

  /** Made on first use, since another service creates workspaces. */
  async defaultOf(workspaceId: string): Promise<Agent> {
    const where = { workspaceId, isDefault: true };
    const existing = await this.db.prisma.agent.findFirst({ where });
    if (existing) return existing;
    await this.db.prisma.agent.createMany({ data: { ...where, id: newId(), name: 'Inquest' }, skipDuplicates: true });
    return this.db.prisma.agent.findFirstOrThrow({ where });
  }
}
