import { Injectable } from '@nestjs/common';
import type { AuditEntry, Input, Output } from '@inquest/contracts';
import {
  Database,
  given,
  iso,
  newestFirst,
  olderThan,
  toPage,
  type AuditedAction,
  type AuditEntry as AuditRow,
  type Sql,
} from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { Log } from '@inquest/runtime';
import { changesOf, type RowWrite } from './changes';

function toEntry({ workspaceId: _, createdAt, details, targetName, ...entry }: AuditRow): AuditEntry {
  const changes = changesOf(entry.changes as unknown as RowWrite[]);
  const target = changes.find(({ id }) => id === entry.targetId) ?? (entry.targetId ? undefined : changes[0]);
  return {
    ...entry,
    time: iso(createdAt),
    targetName: targetName ?? target?.name ?? null,
    details: details as AuditEntry['details'],
    changes,
  };
}

/** Writes an action's entry, or adds the outcome to the entry that the triggers already wrote. */
export const writeEntry = (sql: Sql, action: AuditedAction, outcome: string): Promise<unknown> =>
  sql.query('SELECT audit_entry($1::jsonb)::text', [JSON.stringify({ ...action, outcome })]);

@Injectable()
export class AuditLog {
  constructor(
    private readonly db: Database,
    private readonly log: Log,
  ) {}

  /** Records an action's outcome. Its changes are already in the audit log, so a failure here is only logged. */
  async record(action: AuditedAction, outcome: string): Promise<void> {
    await writeEntry(this.db.prepared, action, outcome).catch((err: unknown) =>
      this.log.error({ err, action, outcome }, 'Could not write to the audit log'),
    );
  }

  @Handles('listAuditLog')
  async list(
    { limit, cursor, ...filters }: Input<'listAuditLog'>,
    { caller }: CallContext,
  ): Promise<Output<'listAuditLog'>> {
    const where = { workspaceId: caller.workspaceId, ...given(filters), ...olderThan(cursor) };
    return toPage(await this.db.prisma.auditEntry.findMany({ where, ...newestFirst(limit) }), limit, toEntry);
  }
}
