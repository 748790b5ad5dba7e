import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Caller } from '@inquest/contracts';
import { Database } from '@inquest/db';

/** An API key or a session that is valid now. */
export interface Credential {
  hash: string;
  caller: Caller;
}

type Row = Omit<Caller, 'via'> & { hash: string };

const COLUMNS =
  'c.hash, p.workspace_id AS "workspaceId", p.user_id AS "userId", p.key_id AS "keyId", p.permissions, p.operator';
// OFFSET 0 keeps each look-up on its index, however many keys there are.
const LOOK_UP = `SELECT ${COLUMNS} FROM api_keys c,
           LATERAL (SELECT * FROM v_principals WHERE key_id = c.id OFFSET 0) p
         WHERE c.hash IN (SELECT json_array_elements_text($1))
         UNION ALL
         SELECT ${COLUMNS} FROM sessions c,
           LATERAL (SELECT * FROM v_principals
                    WHERE workspace_id = c.workspace_id AND user_id = c.user_id AND key_id IS NULL OFFSET 0) p
         WHERE c.hash IN (SELECT json_array_elements_text($1)) AND c.expires_at > now()`;

/**
 * Looks up keys and sessions. Nothing is cached, so a revoked key stops at once. Simultaneous requests share one query.
 */
@Injectable()
export class Credentials {
  private batch?: { hashes: Set<string>; found: Promise<Map<string, Credential>> };
  private readonly recentlyUsed = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });

  constructor(private readonly db: Database) {}

  async find(hash: string): Promise<Credential | undefined> {
    if (!this.batch) {
      const hashes = new Set<string>();
      const found = new Promise(setImmediate).then(() => {
        this.batch = undefined;
        return this.findAll([...hashes]);
      });
      this.batch = { hashes, found };
    }
    this.batch.hashes.add(hash);
    const credential = (await this.batch.found).get(hash);
    if (credential?.caller.keyId) this.noteUse(credential.caller.workspaceId, credential.caller.keyId);
    return credential;
  }

  async findAll(hashes: string[]): Promise<Map<string, Credential>> {
    // Across workspaces: the key or session is what says which workspace the caller is in.
    const rows = await this.db.prepared.query<Row>(LOOK_UP, [JSON.stringify(hashes)]);
    return new Map(
      rows.map(({ hash, ...row }) => [hash, { hash, caller: { ...row, via: row.keyId ? 'api' : 'web' } }]),
    );
  }

  private noteUse(workspaceId: string, keyId: string): void {
    if (this.recentlyUsed.has(keyId)) return;
    this.recentlyUsed.set(keyId, true);
    this.db.prisma.apiKey
      .updateMany({ where: { workspaceId, id: keyId }, data: { lastUsedAt: new Date() } })
      .catch(() => this.recentlyUsed.delete(keyId));
  }
}
