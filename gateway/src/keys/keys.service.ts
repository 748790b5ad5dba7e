import { Injectable } from '@nestjs/common';
import {
  can,
  found,
  InquestError,
  type ApiKey,
  type Caller,
  type Input,
  type Output,
  type Permission,
} from '@inquest/contracts';
import { Database, iso, newestFirst, newId, olderThan, toPage, type Prisma, type Transaction } from '@inquest/db';
import { Callers, Handles, type CallContext } from '@inquest/rpc';
import { personOf, requireAll, toGrant } from '../credentials/grants';
import { newToken } from '../credentials/tokens';
import { revokeKeys } from './revoking';

const PREFIX = 'inq_';
const WITH_OWNER = { owner: { include: { user: true, role: true } }, parent: { select: { name: true } } } as const;

function toKey(row: Prisma.ApiKeyGetPayload<{ include: typeof WITH_OWNER }>): ApiKey {
  return {
    id: row.id,
    name: row.name,
    prefix: row.prefix,
    scopes: row.scopes.length ? (row.scopes as Permission[]) : null,
    ownerId: row.userId,
    ownerName: row.owner.user.name,
    fromEnvironment: row.fromEnvironment,
    madeBy: row.parent?.name ?? null,
    pausesAt: String(row.scopes) === 'alerts:ingest' ? null : iso(row.owner.pausesAt),
    createdAt: iso(row.createdAt),
    expiresAt: iso(row.expiresAt),
    lastUsedAt: iso(row.lastUsedAt),
  };
}

@Injectable()
export class KeysService {
  constructor(
    private readonly db: Database,
    private readonly callers: Callers,
  ) {}

  @Handles('listKeys')
  async list({ all, limit, cursor }: Input<'listKeys'>, { caller }: CallContext): Promise<Output<'listKeys'>> {
    await this.callers.requireOwnersRight(caller, 'keys:write');
    if (all) requireAll(caller, ['people:manage'], "Whoever lists everyone's keys");
    const where = { ...(all ? { workspaceId: caller.workspaceId } : personOf(caller)), ...olderThan(cursor) };
    return toPage(
      await this.db.prisma.apiKey.findMany({ where, include: WITH_OWNER, ...newestFirst(limit) }),
      limit,
      toKey,
    );
  }

  @Handles('createKey')
  create(input: Input<'createKey'>, { caller }: CallContext): Promise<Output<'createKey'>> {
    return this.db.transaction((tx) => this.mint(tx, caller, input, caller.workspaceId));
  }

  @Handles('revokeKey')
  async revoke({ id }: Input<'revokeKey'>, { caller }: CallContext): Promise<Output<'revokeKey'>> {
    // Any key may revoke itself.
    if (id !== caller.keyId) await this.callers.requireOwnersRight(caller, 'keys:write');
    const managesKeys = can(caller, 'people:manage') && can(caller, 'keys:write');
    const where = { id, ...(managesKeys ? { workspaceId: caller.workspaceId } : personOf(caller)) };
    const key = found(await this.db.prisma.apiKey.findFirst({ where, include: WITH_OWNER }), 'key');
    if (key.userId !== caller.userId) requireAll(caller, key.owner.role.permissions, "This key's owner");
    if (key.fromEnvironment)
      throw new InquestError('CONFLICT', 'To revoke this key, change or unset INQUEST_ADMIN_KEY and restart.');
    return this.db.transaction((tx) => revokeKeys(tx, [id]));
  }

  /**
   * Creates a key. One that is made by another key inherits its scopes and expiry, unless it asks for less, and is
   * revoked with it.
   */
  async mint(
    tx: Transaction,
    caller: Caller,
    wanted: Input<'createKey'>,
    workspaceId: string,
  ): Promise<Output<'createKey'>> {
    const { prisma } = tx;
    // With this lock, revoking the parent either waits and revokes this key too, or has already happened.
    await tx.query('SELECT id FROM api_keys WHERE workspace_id = $1 AND id = $2 FOR KEY SHARE', [
      caller.workspaceId,
      caller.keyId,
    ]);
    const parent = caller.keyId
      ? found(await prisma.apiKey.findFirst({ where: { workspaceId: caller.workspaceId, id: caller.keyId } }), 'key')
      : null;
    const scopes = wanted.scopes ? toGrant(caller, wanted.scopes, 'That key') : (parent?.scopes ?? []);
    const expiresAt = wanted.expiresAt ? new Date(wanted.expiresAt) : (parent?.expiresAt ?? null);
    if (expiresAt && expiresAt <= new Date())
      throw new InquestError('INVALID_INPUT', 'expiresAt: must be in the future');
    if (parent?.expiresAt && expiresAt && expiresAt > parent.expiresAt) {
      throw new InquestError('FORBIDDEN', 'A key cannot make a key that outlives it.');
    }
    const { token: key, hash } = newToken(PREFIX);
    const prefix = key.slice(0, PREFIX.length + 6);
    const data = {
      ...personOf(caller),
      workspaceId,
      id: newId(),
      name: wanted.name,
      hash,
      prefix,
      scopes,
      expiresAt,
      parentId: caller.keyId,
    };
    return { ...toKey(await prisma.apiKey.create({ data, include: WITH_OWNER })), key };
  }
}
