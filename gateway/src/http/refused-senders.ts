import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { alertFormat } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { toStorable } from '@inquest/redaction';
import { Rpc, workspaceCaller } from '@inquest/rpc';
import { Log } from '@inquest/runtime';
import { webhookKeyOf } from '../credentials/authenticator';
import { hashOf } from '../credentials/tokens';
import { FirstStart } from '../workspaces/first-start';

/** Anyone can cause a refusal, so the same one is recorded at most this often. */
const PAUSE_MS = 10_000;

const FAULTS = {
  revoked: 'was revoked',
  expired: 'has expired',
  barred:
    'may not send alerts this way. It needs the scope alerts:ingest, which its owner must have, and in an address no other',
  mistyped: 'was probably mistyped: the key that was sent only starts like it',
};

const FIND_KEY = `SELECT workspace_id AS "workspaceId", name, prefix, fault FROM (
    SELECT workspace_id, name, prefix, hash, CASE WHEN expires_at <= now() THEN 'expired' ELSE 'barred' END AS state FROM api_keys
    UNION ALL SELECT workspace_id, name, prefix, hash, 'revoked' FROM revoked_keys
  ) AS known, LATERAL (SELECT CASE WHEN hash = $1 THEN state ELSE 'mistyped' END AS fault) AS judged
  WHERE hash = $1 OR (prefix <> '' AND starts_with($2, prefix)) ORDER BY hash = $1 DESC LIMIT 1`;

interface KnownKey {
  workspaceId: string;
  name: string;
  prefix: string;
  fault: keyof typeof FAULTS;
}

/** Tells admins when alerts are refused because of their key, since nobody reads a sender's errors. */
@Injectable()
export class RefusedSenders {
  private readonly noted = new LRUCache<string, true>({ max: 1000, ttl: PAUSE_MS });

  constructor(
    private readonly db: Database,
    private readonly rpc: Rpc,
    private readonly firstStart: FirstStart,
    private readonly log: Log,
  ) {}

  /** This never throws, so that the sender still gets its own refusal. */
  async note(request: FastifyRequest): Promise<void> {
    const { data: format } = alertFormat.safeParse((request.params as { format?: string }).format);
    const key = webhookKeyOf(request);
    // Amazon SNS always tries without its password first.
    if (!format || (format === 'cloudwatch' && !key)) return;
    try {
      const notice = await this.noticeFor(key);
      const id = JSON.stringify([format, notice]);
      if (this.noted.has(id)) return;
      this.noted.set(id, true);
      const input = { format, reason: `Alerts were refused. ${notice.cause}`, address: request.ip };
      await this.rpc.call('noteRefusedSender', input, workspaceCaller(notice.workspaceId));
    } catch (err) {
      this.log.warn({ err }, 'Cannot note that a sender was refused');
    }
  }

  /** An unknown key belongs to no workspace, so its notice goes to the operator's workspace. */
  private async noticeFor(key: string): Promise<{ workspaceId: string; cause: string }> {
    const { workspaceId } = this.firstStart.operator;
    if (!key) return { workspaceId, cause: 'They came with no key.' };
    // Across workspaces: the key is what says which workspace to tell.
    const [known] = await this.db.query<KnownKey>(FIND_KEY, [hashOf(key), toStorable(key.slice(0, 20))]);
    if (!known) return { workspaceId, cause: 'Their key is not one of this Inquest.' };
    const { name, prefix, fault } = known;
    return { workspaceId: known.workspaceId, cause: `The key "${name}" (${prefix}…) ${FAULTS[fault]}.` };
  }
}
