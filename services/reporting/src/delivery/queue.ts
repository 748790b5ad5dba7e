import { Injectable } from '@nestjs/common';
import { Database, newId, type Transaction } from '@inquest/db';
import { Outbox } from '@inquest/jobs';

/**
 * The `SET` that says a delivery is out of date. One that is waiting keeps its time, so that a change cannot cut a
 * retry's pause short, and one that was just looked at rests for 2 s, so that a storm's changes go out as one.
 */
export const OUT_OF_DATE = `revision = deliveries.revision + 1, status = 'pending',
  due_at = CASE WHEN deliveries.status = 'pending' THEN deliveries.due_at ELSE greatest(now(), deliveries.due_at + interval '2 seconds') END`;

/** A channel with anything to send has exactly one `drainChannel` job, and only that job sends. */
@Injectable()
export class Queue {
  constructor(
    private readonly db: Database,
    private readonly outbox: Outbox,
  ) {}

  /** Changes a channel's deliveries under its lock, so that its job cannot end between the change and the check. */
  change(workspaceId: string, channelId: string, change: (tx: Transaction) => Promise<unknown>): Promise<void> {
    return this.db.transaction(async (tx) => {
      if (!(await this.lock(tx, workspaceId, channelId))) return;
      await change(tx);
      const drainId = newId();
      const { count } = await tx.prisma.channel.updateMany({
        where: {
          workspaceId,
          id: channelId,
          enabled: true,
          drainId: null,
          deliveries: { some: { status: 'pending' } },
        },
        data: { drainId },
      });
      if (count) await this.outbox.add(tx, 'drainChannel', workspaceId, { channelId, drainId });
    });
  }

  /** Ends a job's turn, and resolves to false if there is still something to send. */
  release(workspaceId: string, channelId: string, drainId: string): Promise<boolean> {
    return this.db.transaction(async (tx) => {
      await this.lock(tx, workspaceId, channelId);
      const where = { workspaceId, id: channelId, drainId };
      if (
        await tx.prisma.channel.count({
          where: { ...where, enabled: true, deliveries: { some: { status: 'pending' } } },
        })
      )
        return false;
      await tx.prisma.channel.updateMany({ where, data: { drainId: null } });
      return true;
    });
  }

  private async lock(tx: Transaction, workspaceId: string, channelId: string): Promise<boolean> {
    const locked = await tx.query('SELECT id FROM channels WHERE workspace_id = $1 AND id = $2 FOR NO KEY UPDATE', [
      workspaceId,
      channelId,
    ]);
    return locked.length > 0;
  }
}
