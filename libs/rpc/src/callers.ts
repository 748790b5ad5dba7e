import { Injectable } from '@nestjs/common';
import {
  BUILT_IN_ROLES,
  can,
  lacking,
  type Caller,
  type Language,
  type Permission,
  type Principal,
} from '@inquest/contracts';
import { Database } from '@inquest/db';

/**
 * Makes the caller for work that no person started. It has a member's permissions, and sees nothing that is personal.
 */
export function workspaceCaller(workspaceId: string): Caller {
  return { workspaceId, userId: null, keyId: null, permissions: BUILT_IN_ROLES.member, operator: false, via: 'system' };
}

/** Reads what the gateway publishes about people and workspaces. */
@Injectable()
export class Callers {
  constructor(private readonly db: Database) {}

  /** Looks up what a principal may do now. Resolves to null if the user has left or the key is revoked. */
  async resolve({ workspaceId, userId, keyId }: Principal): Promise<Caller | null> {
    if (!userId) return workspaceCaller(workspaceId);
    const [row] = await this.db.prepared.query<Pick<Caller, 'permissions' | 'operator'>>(
      'SELECT permissions, operator FROM v_principals WHERE workspace_id = $1 AND user_id = $2 AND key_id IS NOT DISTINCT FROM $3',
      [workspaceId, userId, keyId],
    );
    return row ? { workspaceId, userId, keyId, ...row, via: 'system' } : null;
  }

  /**
   * Checks that a caller may withdraw or delete something of their own. A person may, even after their role has lost
   * the permission. A key that is limited to some scopes still needs the permission among them.
   */
  async requireOwnersRight(caller: Caller, permission: Permission): Promise<void> {
    if (can(caller, permission) || (caller.userId && !caller.keyId)) return;
    // Across workspaces: this reads only the caller's own key.
    const unlimited = await this.db.query(
      `SELECT id FROM v_key_scopes WHERE id = $1 AND (scopes = '{}' OR $2 = ANY (scopes))`,
      [caller.keyId, permission],
    );
    if (!unlimited.length) throw lacking(permission);
  }

  async languageOf(workspaceId: string): Promise<Language> {
    const [row] = await this.db.prepared.query<{ language: Language }>(
      'SELECT language FROM v_workspaces WHERE id = $1',
      [workspaceId],
    );
    return row?.language ?? 'en';
  }
}
