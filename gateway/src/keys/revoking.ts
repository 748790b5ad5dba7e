import type { Sql, Transaction } from '@inquest/db';
import type { Person } from '../credentials/grants';

export interface NamedKey {
  id: string;
  name: string;
}

export interface Revoked {
  revoked: NamedKey[];
  /** Keys that only send alerts are kept, because stopping them would lose alerts. They must be revoked directly. */
  kept: NamedKey[];
}

const ONLY_SENDS = `scopes = '{alerts:ingest}'`;

/** Revokes the keys that these keys made, directly or through other keys. */
// Across workspaces: the operator's key can make keys in other workspaces.
export async function revokeMadeBy(tx: Sql, ids: string[]): Promise<Revoked> {
  const outcome: Revoked = { revoked: [], kept: [] };
  for (let parents = ids; parents.length;) {
    // A locked key cannot make another, so no child appears after the children have been read.
    await tx.query('SELECT id FROM api_keys WHERE id = ANY($1) ORDER BY id FOR UPDATE', [parents]);
    const children = await tx.query<NamedKey & { sends: boolean }>(
      `SELECT id, name, ${ONLY_SENDS} AS sends FROM api_keys WHERE parent_id = ANY($1) ORDER BY id`,
      [parents],
    );
    for (const { sends, ...key } of children) outcome[sends ? 'kept' : 'revoked'].push(key);
    parents = children.map(({ id }) => id);
  }
  await tx.query('DELETE FROM api_keys WHERE id = ANY($1)', [outcome.revoked.map(({ id }) => id)]);
  return outcome;
}

export async function revokeKeys(tx: Sql, ids: string[]): Promise<Revoked> {
  const outcome = await revokeMadeBy(tx, ids);
  // Across workspaces: the callers have found these keys in their own workspace.
  await tx.query('DELETE FROM api_keys WHERE id = ANY($1)', [ids]);
  return outcome;
}

/** Removes a person from a workspace, and revokes their keys there and every key that those made. */
export async function removePerson(tx: Transaction, { workspaceId, userId }: Person): Promise<void> {
  const where = { workspaceId, userId };
  const keys = await tx.prisma.apiKey.findMany({ where, select: { id: true } });
  await revokeKeys(
    tx,
    keys.map(({ id }) => id),
  );
  await tx.prisma.membership.deleteMany({ where });
}

/** Gives a person's keys that only send alerts to the longest-standing other admin, so that alerts keep arriving. */
export async function handOverSenderKeys(tx: Sql, { workspaceId, userId }: Person): Promise<void> {
  await tx.query(
    `UPDATE api_keys SET user_id = heir.user_id
     FROM (SELECT m.user_id FROM memberships m JOIN roles r ON r.id = m.role_id
           WHERE m.workspace_id = $1 AND m.user_id <> $2 AND r.name = 'admin' ORDER BY m.created_at LIMIT 1) AS heir
     WHERE workspace_id = $1 AND api_keys.user_id = $2 AND ${ONLY_SENDS}`,
    [workspaceId, userId],
  );
}
