import { Injectable } from '@nestjs/common';
import type { CustomCheck } from '@inquest/catalogue';
import { found, InquestError, type Input, type Output, type StoredCheck } from '@inquest/contracts';
import { Database, iso, newestFirst, newId, olderThan, takeTurn, toPage } from '@inquest/db';
import type { Prisma, SystemCheck } from '@inquest/db';
import { type CallContext, Handles } from '@inquest/rpc';
import { markOutOfDate } from './survey-state';

/** The number is limited, because every diagnosis reads all checks. */
const MAX_CHECKS = 30;

function present({ id, name, yaml, spec, updatedAt }: SystemCheck): StoredCheck {
  return { id, name, title: (spec as CustomCheck).title, yaml, updatedAt: iso(updatedAt) };
}

/** Keeps the checks that admins write for their own metrics. */
@Injectable()
export class Checks {
  constructor(private readonly db: Database) {}

  async of(workspaceId: string): Promise<CustomCheck[]> {
    const rows = await this.db.prepared.query<{ spec: CustomCheck }>(
      'SELECT spec FROM system_checks WHERE workspace_id = $1 ORDER BY id',
      [workspaceId],
    );
    return rows.map(({ spec }) => spec);
  }

  @Handles('listChecks')
  async list(
    { limit, cursor }: Input<'listChecks'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'listChecks'>> {
    const where = { workspaceId, ...olderThan(cursor) };
    return toPage(await this.db.prisma.systemCheck.findMany({ where, ...newestFirst(limit) }), limit, present);
  }

  @Handles('createCheck')
  create({ yaml }: Input<'createCheck'>, { caller }: CallContext): Promise<Output<'createCheck'>> {
    return this.save(caller.workspaceId, yaml);
  }

  @Handles('updateCheck')
  async update(
    { id, yaml }: Input<'updateCheck'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'updateCheck'>> {
    found(await this.db.prisma.systemCheck.findFirst({ where: { workspaceId, id } }), 'check');
    return this.save(workspaceId, yaml, id);
  }

  @Handles('deleteCheck')
  delete({ id }: Input<'deleteCheck'>, { caller: { workspaceId } }: CallContext): Promise<Output<'deleteCheck'>> {
    return this.db.transaction(async (tx) => {
      const { count } = await tx.prisma.systemCheck.deleteMany({ where: { workspaceId, id } });
      found(count || null, 'check');
      await markOutOfDate(tx.prisma, workspaceId);
      return {};
    });
  }

  private async save(workspaceId: string, yaml: string, id = newId()): Promise<StoredCheck> {
    const { readCheck } = await import('./read-check');
    const spec = readCheck(yaml);
    return this.db.transaction(async (tx) => {
      await takeTurn(tx, 'declarations', workspaceId);
      const where = { workspaceId, id: { not: id } };
      const others = await tx.prisma.systemCheck.findMany({ where, select: { name: true } });
      if (others.some(({ name }) => name === spec.id))
        throw new InquestError('CONFLICT', `Another check has the id ${spec.id}. Edit that one, or choose another id.`);
      if (others.length >= MAX_CHECKS)
        throw new InquestError('CONFLICT', `A workspace may have at most ${MAX_CHECKS} checks.`);
      const data = { name: spec.id, yaml, spec: spec as Prisma.InputJsonObject, updatedAt: new Date() };
      await markOutOfDate(tx.prisma, workspaceId);
      const create = { id, workspaceId, ...data };
      return present(await tx.prisma.systemCheck.upsert({ where: { workspaceId, id }, create, update: data }));
    });
  }
}
