import { Injectable } from '@nestjs/common';
import { can, type Caller, type DiagnosticEvent } from '@inquest/contracts';
import { Database } from '@inquest/db';
import type { Counter, Frame } from './ordering';

const PAGE = 200;

export interface Watched extends Counter {
  id: string;
  workspaceId: string;
  ownerId: string | null;
  shared: boolean;
}

export function maySee(caller: Caller, { workspaceId, ownerId, shared }: Watched): boolean {
  return can(caller, 'diagnostics:read') && caller.workspaceId === workspaceId && (shared || caller.userId === ownerId);
}

export function toFrame({ sequence, event }: { sequence: number | null; event: DiagnosticEvent }): Frame {
  const id = sequence === null ? '' : `id: ${sequence}\n`;
  return { sequence, text: `${id}data: ${JSON.stringify(event)}\n\n`, endsRun: event.type === 'complete' };
}

/** What diagnosis has committed. */
@Injectable()
export class StoredEvents {
  private readonly reads = new Map<string, Promise<Frame[]>>();

  constructor(private readonly db: Database) {}

  async counters(ids: string[]): Promise<Map<string, Watched>> {
    const rows = await this.db.query<Watched>(
      `SELECT id, workspace_id AS "workspaceId", owner_id AS "ownerId", shared, last_sequence AS "lastSequence", settled
       FROM v_diagnostics WHERE id = ANY($1)`,
      [ids],
    );
    return new Map(rows.map((row) => [row.id, row]));
  }

  /** Viewers that missed the same events share one query. */
  after({ id, workspaceId }: Watched, sequence: number): Promise<Frame[]> {
    const key = `${id} ${sequence}`;
    if (!this.reads.has(key)) {
      const rows = this.db.query<{ sequence: number; event: DiagnosticEvent }>(
        `SELECT sequence, data AS event FROM v_events
         WHERE workspace_id = $1 AND diagnostic_id = $2 AND sequence > $3 ORDER BY sequence LIMIT ${PAGE}`,
        [workspaceId, id, sequence],
      );
      this.reads.set(
        key,
        rows.then((found) => found.map(toFrame)).finally(() => this.reads.delete(key)),
      );
    }
    return this.reads.get(key)!;
  }
}
