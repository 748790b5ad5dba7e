import { randomUUID } from 'node:crypto';
import { EVENT_STREAM, type DiagnosticEvent, type StreamEntry } from '@inquest/contracts';
import type { TestInquest } from './test-inquest';

/** A running diagnostic that no worker holds, so that a test decides when each event is committed and published. */
export class ScriptedDiagnostic {
  readonly id = randomUUID();

  private constructor(private readonly inquest: TestInquest) {}

  static async create(
    inquest: TestInquest,
    owner: { workspaceId: string; userId: string },
  ): Promise<ScriptedDiagnostic> {
    const diagnostic = new ScriptedDiagnostic(inquest);
    await inquest.sql(
      `INSERT INTO diagnostics (id, workspace_id, owner_id, shared, title, related_alerts, labels, noticed_at, current_run_id, status)
       VALUES ($1, $2, $3, true, 'Scripted', '[]', '{}', now(), 'run', 'running')`,
      [diagnostic.id, owner.workspaceId, owner.userId],
    );
    return diagnostic;
  }

  async commit(type: 'task.status' | 'complete' = 'task.status'): Promise<StreamEntry> {
    const base = { channel: 'task', runId: 'run', time: new Date().toISOString() } as const;
    const event: DiagnosticEvent =
      type === 'complete'
        ? { ...base, type, status: 'succeeded', partial: false }
        : { ...base, type, status: 'running', phase: 'execute' };
    const [row] = await this.inquest.sql<{ sequence: number }>(
      `WITH d AS (UPDATE diagnostics SET last_sequence = last_sequence + 1, settled = $3 WHERE id = $1 RETURNING *)
       INSERT INTO events (workspace_id, diagnostic_id, sequence, data) SELECT workspace_id, id, last_sequence, $2 FROM d
       RETURNING sequence`,
      [this.id, JSON.stringify(event), type === 'complete'],
    );
    if (!row) throw new Error('The scripted diagnostic has been deleted.');
    return { diagnosticId: this.id, events: [{ sequence: row.sequence, event }] };
  }

  async publish(entry: StreamEntry): Promise<void> {
    const stream = `${this.inquest.env.INQUEST_REDIS_PREFIX}:${EVENT_STREAM}`;
    await this.inquest.stores.withRedis((redis) => redis.xadd(stream, '*', 'entry', JSON.stringify(entry)));
  }
}
