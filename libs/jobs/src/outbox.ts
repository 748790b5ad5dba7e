import { Queue } from 'bullmq';
import { jobs, type JobName, type Payload } from '@inquest/contracts';
import { newId, type SqlTransaction } from '@inquest/db';
import { currentTraceParent, type Redis } from '@inquest/runtime';

/** This is all that Redis holds of a job. The rest is in its row in Postgres. */
export interface Ticket {
  id: string;
  /** The row's count of attempts when it was offered. A ticket with any other count is stale. */
  attempts: number;
}

/** How long an offered row may go unclaimed before the sweeper offers it again. */
export const OFFER_AGAIN_MS = 3000;

export class Outbox {
  private readonly queues = new Map<JobName, Queue<Ticket>>();

  constructor(private readonly redis: Redis) {}

  /** The job commits with the rest of the transaction, or not at all. */
  add<Name extends JobName>(
    tx: SqlTransaction,
    name: Name,
    workspaceId: string,
    payload: Payload<Name>,
    delayMs = 0,
  ): Promise<void> {
    return this.addMany(tx, name, workspaceId, [payload], delayMs);
  }

  async addMany<Name extends JobName>(
    tx: SqlTransaction,
    name: Name,
    workspaceId: string,
    payloads: Payload<Name>[],
    delayMs = 0,
    /** Give one for each payload when the jobs belong to other traces than the current one. */
    traceParents?: (string | null)[],
  ): Promise<void> {
    if (!payloads.length) return;
    const rows = payloads.map((payload, index) => ({
      id: newId(),
      payload,
      trace: traceParents ? traceParents[index] : currentTraceParent(),
    }));
    await tx.prepared.query(
      `INSERT INTO outbox (id, name, workspace_id, payload, trace_parent, max_attempts, due_at)
       SELECT id, $1, $2, payload, trace, $3::int, now() + $4::float8 * interval '1 millisecond' FROM json_to_recordset($5::json) AS added (id text, payload jsonb, trace text)`,
      [name, workspaceId, jobs[name].maxAttempts ?? 10, delayMs || OFFER_AGAIN_MS, JSON.stringify(rows)],
    );
    if (!delayMs)
      tx.afterCommit(() =>
        this.offer(
          name,
          rows.map(({ id }) => ({ id, attempts: 0 })),
        ),
      );
  }

  /** This never waits and never fails. The sweeper offers again whatever does not reach Redis now. */
  offer(name: JobName, tickets: Ticket[]): void {
    if (!tickets.length || this.redis.forQueues.status !== 'ready') return;
    // BullMQ ignores a job id that it still holds, so each attempt gets its own id.
    const queue = this.queueOf(name);
    for (const ticket of tickets)
      queue.add(name, ticket, { jobId: `${ticket.id}-${ticket.attempts}` }).catch(() => this.queues.delete(name));
  }

  private queueOf(name: JobName): Queue<Ticket> {
    const queue =
      this.queues.get(name) ??
      new Queue<Ticket>(name, {
        connection: this.redis.forQueues,
        prefix: this.redis.queuePrefix,
        skipVersionCheck: true,
        streams: { events: { maxLen: 100 } },
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      }).on('error', () => undefined);
    this.queues.set(name, queue);
    return queue;
  }
}
