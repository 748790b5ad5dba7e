import { Injectable } from '@nestjs/common';
import type { Payload } from '@inquest/contracts';
import { Database, Prisma, selectionOf, type Channel, type Delivery } from '@inquest/db';
import { GivesUp, RetryLater, Works, type GiveUpContext, type JobContext } from '@inquest/jobs';
import { Courier } from './courier';
import { Queue } from './queue';

/** After this long the job frees its worker, so that other channels get a turn. */
const TURN_MS = 3000;
/** A job that waits for one delivery's retry must still notice the others that come. */
const LOOK_AGAIN_MS = 700;

const OWN_CHANNEL = `SELECT ${selectionOf(Prisma.ChannelScalarFieldEnum)} FROM channels
  WHERE workspace_id = $1 AND id = $2 AND drain_id = $3`;
/** New messages are sent before updates, the most severe first. The index `deliveries_in_turn` has this order. */
const NEXT = `SELECT ${selectionOf(Prisma.DeliveryScalarFieldEnum)} FROM deliveries
  WHERE workspace_id = $1 AND channel_id = $2 AND status = 'pending' AND due_at <= now()
  ORDER BY CASE WHEN external_id IS NULL THEN rank ELSE -1 END DESC, due_at, id LIMIT 1`;

/** Sends a channel's deliveries, one at a time. */
@Injectable()
export class Drain {
  constructor(
    private readonly db: Database,
    private readonly courier: Courier,
    private readonly queue: Queue,
  ) {}

  @Works('drainChannel')
  async drain(
    { channelId, drainId }: Payload<'drainChannel'>,
    { workspaceId, signal, retriedAfter }: JobContext,
  ): Promise<void> {
    // Giving up failed a delivery and took the channel from this job. Another job starts for what is pending again.
    if (retriedAfter !== null)
      return this.queue.change(workspaceId, channelId, ({ prisma }) =>
        prisma.delivery.updateMany({
          where: { workspaceId, channelId, status: 'failed', error: retriedAfter },
          data: { status: 'pending', dueAt: new Date(), attempts: 0 },
        }),
      );
    for (const end = Date.now() + TURN_MS; Date.now() < end; signal.throwIfAborted()) {
      const [[channel], [next]] = await Promise.all([
        this.db.prepared.query<Channel>(OWN_CHANNEL, [workspaceId, channelId, drainId]),
        this.db.prepared.query<Delivery>(NEXT, [workspaceId, channelId]),
      ]);
      if (!channel) return;
      if (!channel.enabled || !next) {
        if (await this.queue.release(workspaceId, channelId, drainId)) return;
        throw new RetryLater('No delivery is due yet.', LOOK_AGAIN_MS);
      }
      const pauseMs = await this.courier.deliver(channel, next, signal);
      if (pauseMs) throw new RetryLater('The channel takes no more for now.', pauseMs);
    }
    throw new RetryLater('Other channels get a turn.', 0);
  }

  @GivesUp('drainChannel')
  giveUp({ channelId, drainId }: Payload<'drainChannel'>, { workspaceId, reason }: GiveUpContext): Promise<void> {
    return this.queue.change(workspaceId, channelId, async ({ prisma, query }) => {
      const [next] = await query<Delivery>(NEXT, [workspaceId, channelId]);
      if (next)
        await prisma.delivery.updateMany({
          where: { workspaceId, id: next.id },
          data: { status: 'failed', error: reason },
        });
      await prisma.channel.updateMany({ where: { workspaceId, id: channelId, drainId }, data: { drainId: null } });
    });
  }
}
