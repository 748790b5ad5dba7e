import { Injectable } from '@nestjs/common';
import { found, type Declaration, type Entity, type Input, type Output } from '@inquest/contracts';
import type { StoredDeclaration } from '@inquest/contracts';
import { Database, iso, newestFirst, newId, olderThan, takeTurn, toJson, toPage } from '@inquest/db';
import type { Prisma, SystemDeclaration, Transaction } from '@inquest/db';
import { type CallContext, Handles } from '@inquest/rpc';
import { effectsOf } from './declaration-effects';
import { checkBeside, declarationOf, isSameQuestion } from './declaration-rules';
import { markOutOfDate } from './survey-state';

const WITH_AN_EFFECT = { effects: { take: 1 } };

/**
 * An edge that was learnt while two names were merged may belong to either. The next refresh finds the edges that still
 * hold.
 */
const FORGET_MERGED_EDGES = `
  DELETE FROM system_edges edge USING system_effects merged
  WHERE merged.workspace_id = $1 AND merged.declaration_id = $2 AND merged.kind = 'alias'
    AND edge.workspace_id = $1 AND merged.other_id IN (edge.from_id, edge.to_id)`;

const ADD_EFFECTS = `
  INSERT INTO system_effects (workspace_id, declaration_id, kind, entity_id, other_id)
  SELECT $1, "declarationId", kind, "entityId", "otherId"
  FROM json_to_recordset($2) AS effect ("declarationId" text, kind text, "entityId" text, "otherId" text)`;

const statementOf = ({ statement }: SystemDeclaration): Declaration => statement as Declaration;

function present(row: SystemDeclaration & { effects: unknown[] }): StoredDeclaration {
  const { id, note, effects, createdAt } = row;
  return { id, ...statementOf(row), note, matched: effects.length > 0, createdAt: iso(createdAt) };
}

/**
 * Stores what people declare about their system. Diagnoses apply declarations by name, and the stored model through
 * `system_effects`.
 */
@Injectable()
export class Declarations {
  constructor(private readonly db: Database) {}

  async of(workspaceId: string): Promise<Declaration[]> {
    const rows = await this.db.prepared.query<{ statement: Declaration }>(
      'SELECT statement FROM system_declarations WHERE workspace_id = $1 ORDER BY id',
      [workspaceId],
    );
    return rows.map(({ statement }) => statement);
  }

  async about(workspaceId: string, entityId: string): Promise<StoredDeclaration[]> {
    const rows = await this.db.prisma.systemDeclaration.findMany({
      where: { workspaceId, effects: { some: { OR: [{ entityId }, { otherId: entityId }] } } },
      include: WITH_AN_EFFECT,
      orderBy: { id: 'desc' },
    });
    return rows.map(present);
  }

  async unmatched(workspaceId: string): Promise<Declaration[]> {
    const where = { workspaceId, effects: { none: {} } };
    return (await this.db.prisma.systemDeclaration.findMany({ where, orderBy: { id: 'desc' } })).map(statementOf);
  }

  /** Applies the declarations again after the model has gained entities, which a declaration may name. */
  async match(workspaceId: string): Promise<void> {
    if (await this.db.prisma.systemDeclaration.findFirst({ where: { workspaceId }, select: { id: true } }))
      await this.change(workspaceId, async () => undefined);
  }

  @Handles('listDeclarations')
  async list(
    { limit, cursor }: Input<'listDeclarations'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'listDeclarations'>> {
    const rows = await this.db.prisma.systemDeclaration.findMany({
      where: { workspaceId, ...olderThan(cursor) },
      include: WITH_AN_EFFECT,
      ...newestFirst(limit),
    });
    return toPage(rows, limit, present);
  }

  @Handles('createDeclaration')
  async create(
    input: Input<'createDeclaration'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'createDeclaration'>> {
    const statement = declarationOf(input);
    const { id } = await this.change(workspaceId, async (tx) => {
      const all = await tx.prisma.systemDeclaration.findMany({ where: { workspaceId } });
      const earlier = all.find((row) => isSameQuestion(statementOf(row), statement));
      checkBeside(statement, all.filter((row) => row !== earlier).map(statementOf));
      await markOutOfDate(tx.prisma, workspaceId);
      const data = { statement: statement as Prisma.InputJsonObject, note: input.note };
      if (!earlier) return tx.prisma.systemDeclaration.create({ data: { id: newId(), workspaceId, ...data } });
      if (statementOf(earlier).other?.name !== statement.other?.name)
        await tx.query(FORGET_MERGED_EDGES, [workspaceId, earlier.id]);
      return tx.prisma.systemDeclaration.update({ where: { workspaceId, id: earlier.id }, data });
    });
    const where = { workspaceId, id };
    return present(
      found(await this.db.prisma.systemDeclaration.findFirst({ where, include: WITH_AN_EFFECT }), 'declaration'),
    );
  }

  @Handles('deleteDeclaration')
  delete(
    { id }: Input<'deleteDeclaration'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'deleteDeclaration'>> {
    return this.change(workspaceId, async (tx) => {
      found(await tx.prisma.systemDeclaration.findFirst({ where: { workspaceId, id } }), 'declaration');
      await tx.query(FORGET_MERGED_EDGES, [workspaceId, id]);
      await markOutOfDate(tx.prisma, workspaceId);
      await tx.prisma.systemDeclaration.delete({ where: { workspaceId, id } });
      return {};
    });
  }

  /** Makes a change, and works out all effects again, since an alias changes what the other declarations mean. */
  private change<Result>(workspaceId: string, work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.db.transaction(async (tx) => {
      await takeTurn(tx, 'declarations', workspaceId);
      const result = await work(tx);
      const rows = await tx.prisma.systemDeclaration.findMany({ where: { workspaceId } });
      const declarations = rows.map((row) => ({ id: row.id, ...statementOf(row) }));
      const names = declarations.flatMap(({ entity, other = entity }) => [entity.name, other.name]);
      const entities = await tx.query<Entity & { id: string }>(
        'SELECT id, kind, name, labels FROM system_entities WHERE workspace_id = $1 AND name = ANY ($2)',
        [workspaceId, names],
      );
      await tx.prisma.systemEffect.deleteMany({ where: { workspaceId } });
      await tx.query(ADD_EFFECTS, [workspaceId, toJson(effectsOf(declarations, entities))]);
      return result;
    });
  }
}
