import { Injectable } from '@nestjs/common';
import { InquestError, type Agent, type Input, type Output } from '@inquest/contracts';
import { Database, given, newestFirst, newId, olderThan, Prisma, toPage, type Agent as AgentRow } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';

const toAgent = ({ workspaceId: _workspace, createdAt: _created, deletedAt: _deleted, ...fields }: AgentRow): Agent =>
  fields as Agent;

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
    return toPage(rows, limit, toAgent);
  }

  @Handles('getAgent')
  async get({ id }: Input<'getAgent'>, { caller }: CallContext): Promise<Output<'getAgent'>> {
    return toAgent(await this.choose(caller.workspaceId, id));
  }

  @Handles('createAgent')
  async create(
    settings: Input<'createAgent'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'createAgent'>> {
    const data = { ...(await this.columnsOf(workspaceId, settings)), name: settings.name, id: newId(), workspaceId };
    return toAgent(await this.db.prisma.agent.create({ data }));
  }

  @Handles('updateAgent')
  async update(
    { id, isDefault, ...settings }: Input<'updateAgent'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'updateAgent'>> {
    await this.choose(workspaceId, id);
    const data = { ...(await this.columnsOf(workspaceId, settings)), ...given({ isDefault }) };
    return this.db.transaction(async ({ prisma }) => {
      // Updating every agent's row locks them all, so two changes of the default cannot run at once.
      if (isDefault) await prisma.agent.updateMany({ where: { workspaceId }, data: { isDefault: false } });
      return toAgent(await prisma.agent.update({ where: { workspaceId, id, deletedAt: null }, data }));
    });
  }

  @Handles('deleteAgent')
  async delete({ id }: Input<'deleteAgent'>, { caller: { workspaceId } }: CallContext): Promise<Output<'deleteAgent'>> {
    await this.choose(workspaceId, id);
    const { count } = await this.db.prisma.agent.updateMany({
      where: { workspaceId, id, isDefault: false },
      data: { deletedAt: new Date() },
    });
    if (!count) throw new InquestError('CONFLICT', 'This is the default agent. Make another one the default first.');
    return {};
  }

  /** The agent that was asked for, or else the default one. */
  async choose(workspaceId: string, id?: string): Promise<AgentRow> {
    const agent = await (id ? this.find(workspaceId, id) : this.defaultOf(workspaceId));
    if (!agent) throw new InquestError('AGENT_NOT_FOUND', 'There is no such agent.');
    return agent;
  }

  /** A rule or an old diagnosis may name an agent that has since been deleted. */
  async orDefault(workspaceId: string, id: string | null): Promise<AgentRow> {
    return (id && (await this.find(workspaceId, id))) || this.defaultOf(workspaceId);
  }

  private find(workspaceId: string, id: string): Promise<AgentRow | null> {
    return this.db.prisma.agent.findFirst({ where: { workspaceId, id, deletedAt: null } });
  }

  /** Creates the default agent on first use, because workspaces are created by another service. */
  private async defaultOf(workspaceId: string): Promise<AgentRow> {
    const where = { workspaceId, isDefault: true };
    const existing = await this.db.prisma.agent.findFirst({ where });
    if (existing) return existing;
    await this.db.prisma.agent.createMany({ data: { ...where, id: newId(), name: 'Inquest' }, skipDuplicates: true });
    return this.db.prisma.agent.findFirstOrThrow({ where });
  }

  private async columnsOf(
    workspaceId: string,
    { connectionIds, knowledgeBaseIds, ...settings }: Partial<Input<'createAgent'>>,
  ): Promise<Partial<Prisma.AgentCreateInput>> {
    if (
      settings.modelId &&
      !(await this.db.prisma.model.count({ where: { workspaceId, id: settings.modelId, kind: 'chat' } }))
    ) {
      throw new InquestError('MODEL_NOT_FOUND', 'There is no such chat model.');
    }
    const list = (ids?: string[] | null): string[] | typeof Prisma.DbNull | undefined =>
      ids === null ? Prisma.DbNull : ids;
    return given({ ...settings, connectionIds: list(connectionIds), knowledgeBaseIds: list(knowledgeBaseIds) });
  }
}
