import { Injectable } from '@nestjs/common';
import { can, found, type Caller, type Input, type KnowledgeBase, type Output } from '@inquest/contracts';
import {
  Database,
  given,
  iso,
  newestFirst,
  newId,
  olderThan,
  toPage,
  usableBy,
  type KnowledgeBase as BaseRow,
} from '@inquest/db';
import { Callers, Handles, type CallContext } from '@inquest/rpc';
import { mayChange, requireChangeable } from './access';

@Injectable()
export class BasesService {
  constructor(private readonly db: Database, private readonly callers: Callers) {}

  @Handles('createKnowledgeBase')
  async create(
    { name, description, personal }: Input<'createKnowledgeBase'>,
    { caller }: CallContext,
  ): Promise<KnowledgeBase> {
    const ownerId = (personal ?? !can(caller, 'knowledge:manage')) ? caller.userId : null;
    requireChangeable(caller, { ownerId });
    const data = { id: newId(), workspaceId: caller.workspaceId, ownerId, name, description };
    return this.describe(caller, await this.db.prisma.knowledgeBase.create({ data }));
  }

  @Handles('listKnowledgeBases')
  async list(
    { limit, cursor }: Input<'listKnowledgeBases'>,
    { caller }: CallContext,
  ): Promise<Output<'listKnowledgeBases'>> {
    const rows = await this.db.prisma.knowledgeBase.findMany({
      where: { ...usableBy(caller), ...olderThan(cursor) },
      ...newestFirst(limit),
    });
    return toPage(rows, limit, await this.describer(caller, rows));
  }

  @Handles('getKnowledgeBase')
  async get({ id }: Input<'getKnowledgeBase'>, { caller }: CallContext): Promise<KnowledgeBase> {
    return this.describe(caller, await this.visible(caller, id));
  }

  @Handles('updateKnowledgeBase')
  async update({ id, ...fields }: Input<'updateKnowledgeBase'>, { caller }: CallContext): Promise<KnowledgeBase> {
    const { workspaceId } = await this.changeable(caller, id);
    await this.db.prisma.knowledgeBase.updateMany({ where: { workspaceId, id }, data: given(fields) });
    return this.describe(caller, await this.visible(caller, id));
  }

  @Handles('deleteKnowledgeBase')
  async delete({ id }: Input<'deleteKnowledgeBase'>, { caller }: CallContext): Promise<Output<'deleteKnowledgeBase'>> {
    await this.callers.requireOwnersRight(caller, 'knowledge:write');
    const { workspaceId, ownerId } = await this.visible(caller, id);
    if (!ownerId) requireChangeable(caller, { ownerId });
    await this.db.prisma.knowledgeBase.deleteMany({ where: { workspaceId, id } });
    return {};
  }

  async visible(caller: Caller, id: string): Promise<BaseRow> {
    return found(
      await this.db.prisma.knowledgeBase.findFirst({ where: { ...usableBy(caller), id } }),
      'knowledge base',
    );
  }

  async changeable(caller: Caller, id: string): Promise<BaseRow> {
    const base = await this.visible(caller, id);
    requireChangeable(caller, base);
    return base;
  }

  private async describe(caller: Caller, base: BaseRow): Promise<KnowledgeBase> {
    return (await this.describer(caller, [base]))(base);
  }

  private async describer(caller: Caller, bases: BaseRow[]): Promise<(base: BaseRow) => KnowledgeBase> {
    const groups = await this.db.prisma.document.groupBy({
      by: ['baseId', 'status'],
      where: { workspaceId: caller.workspaceId, baseId: { in: bases.map(({ id }) => id) } },
      _count: true,
    });
    const counts = new Map(groups.map((group) => [`${group.baseId} ${group.status}`, group._count]));
    return (base) => {
      const count = (status: string): number => counts.get(`${base.id} ${status}`) ?? 0;
      return {
        id: base.id,
        name: base.name,
        description: base.description,
        personal: base.ownerId !== null,
        writable: mayChange(caller, base),
        documentCount: count('pending') + count('indexed') + count('failed'),
        pendingCount: count('pending'),
        failedCount: count('failed'),
        createdAt: iso(base.createdAt),
      };
    };
  }
}
