import { Injectable, type OnModuleInit } from '@nestjs/common';
import { BUILT_IN_ROLES } from '@inquest/contracts';
import { auditing, Database, newId, takeTurn, type Transaction } from '@inquest/db';
import { Config, Log } from '@inquest/runtime';
import type { Person } from '../credentials/grants';
import { hashOf } from '../credentials/tokens';
import { revokeKeys, revokeMadeBy } from '../keys/revoking';
import { insertWorkspace } from './new-workspace';

/**
 * At every start, this ensures that the first workspace, its operator, the built-in roles and INQUEST_ADMIN_KEY exist.
 */
@Injectable()
export class FirstStart implements OnModuleInit {
  operator!: Person;

  constructor(
    private readonly db: Database,
    private readonly config: Config,
    private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    this.operator = await this.db.transaction(async (tx) => {
      await takeTurn(tx, 'firstStart');
      for (const [name, permissions] of Object.entries(BUILT_IN_ROLES)) {
        // Across workspaces: the built-in roles are the same in all of them.
        await tx.query('UPDATE roles SET permissions = $2 WHERE built_in AND name = $1 AND permissions <> $2', [
          name,
          permissions,
        ]);
      }
      return this.ensureOperator(tx);
    });
    const action = { ...this.operator, id: newId(), operation: 'applyAdminKey', address: 'environment' };
    await auditing(
      () => action,
      () => this.db.transaction((tx) => this.applyAdminKey(tx, this.operator)),
    );
  }

  private async ensureOperator(tx: Transaction): Promise<Person> {
    const { prisma } = tx;
    const oldest = { orderBy: { id: 'asc' } } as const;
    const user =
      (await prisma.user.findFirst({ where: { operator: true }, ...oldest })) ??
      (await prisma.user.create({ data: { id: newId(), name: 'Operator', operator: true } }));
    const workspace =
      (await prisma.workspace.findFirst(oldest)) ??
      (await insertWorkspace(tx, { name: 'Default', language: 'en', adminId: user.id }));
    return { workspaceId: workspace.id, userId: user.id };
  }

  private async applyAdminKey(tx: Transaction, operator: Person): Promise<void> {
    await takeTurn(tx, 'firstStart');
    const { apiKey } = tx.prisma;
    const { workspaceId } = operator;
    const key = this.config.env.INQUEST_ADMIN_KEY?.trim();
    const hash = key ? hashOf(key) : undefined;
    const old = await apiKey.findFirst({ where: { workspaceId, fromEnvironment: true } });
    if (old?.hash === hash) return;
    if (old) await this.revokeOldValue(tx, old.id, !hash);
    if (!hash) return;
    await apiKey.deleteMany({ where: { workspaceId, hash, fromEnvironment: false } });
    // A changed key keeps its id, so that the diagnoses it started go on.
    if (old) return void (await apiKey.update({ where: { workspaceId, id: old.id }, data: { hash } }));
    await apiKey.create({
      data: {
        ...operator,
        id: newId(),
        name: 'INQUEST_ADMIN_KEY',
        hash,
        prefix: '',
        scopes: [],
        fromEnvironment: true,
      },
    });
  }

  private async revokeOldValue(tx: Transaction, id: string, isUnset: boolean): Promise<void> {
    const { revoked } = await (isUnset ? revokeKeys : revokeMadeBy)(tx, [id]);
    // Across workspaces: the operator's key can sign in to any of them.
    for (const table of ['sessions', 'one_time_links', 'invitations'] as const)
      await tx.query(`DELETE FROM ${table} WHERE key_id = $1`, [id]);
    const keys = revoked.map(({ name }) => name);
    if (keys.length) this.log.warn({ keys }, 'INQUEST_ADMIN_KEY has changed, so the keys that it made are revoked');
  }
}
