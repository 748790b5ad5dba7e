import { Injectable } from '@nestjs/common';
import { Database, type Channel } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { Queue } from './queue';

/** A card that failed and still matters: its incident is not over, or the channel shows an older state of it. */
const MISSED = `deliveries.kind = 'card' AND deliveries.status = 'failed' AND EXISTS (
  SELECT FROM v_incidents incident WHERE incident.id = deliveries.incident_id AND (incident.status IN ('open', 'acknowledged')
    OR (deliveries.external_id IS NOT NULL AND deliveries.due_at > now() - interval '1 day')))`;
const SEND_NOW = `UPDATE deliveries SET status = 'pending', revision = revision + 1, due_at = now(), attempts = 0`;

/** Keeps a channel's last error, and sends what it missed once it works again. */
@Injectable()
export class ChannelHealth {
  constructor(
    private readonly db: Database,
    private readonly queue: Queue,
  ) {}

  /** Takes the outcome of a test or of an attempt at a delivery. */
  async report(channel: Channel, error: string | null): Promise<void> {
    const { workspaceId, id } = channel;
    if (error === channel.error) return;
    await this.db.prisma.channel.updateMany({ where: { workspaceId, id }, data: { error } });
    if (error === null) await this.resendMissed(channel);
  }

  /** Also cuts short the pause of what is waiting to be tried again. */
  resendMissed({ workspaceId, id }: Channel): Promise<void> {
    return this.queue.change(workspaceId, id, (tx) =>
      tx.query(
        `${SEND_NOW} WHERE workspace_id = $1 AND channel_id = $2 AND (${MISSED} OR status = 'pending' AND error IS NOT NULL)`,
        [workspaceId, id],
      ),
    );
  }

  /**
   * A chat channel is often fixed on the platform's side, such as by inviting the bot. One card is retried to find that
   * out, and the rest follow if it succeeds.
   */
  @Every(10_000)
  async tryBrokenChats(): Promise<void> {
    // Across workspaces: one sweep serves them all.
    const cards = await this.db.query<{ workspaceId: string; channelId: string; id: string }>(
      `SELECT channels.workspace_id AS "workspaceId", channels.id AS "channelId", card.id FROM channels, LATERAL (
         SELECT id FROM deliveries WHERE channel_id = channels.id AND due_at < now() - interval '1 minute' AND ${MISSED}
         ORDER BY due_at LIMIT 1) AS card
       WHERE enabled AND app IS NOT NULL AND error IS NOT NULL`,
    );
    for (const { workspaceId, channelId, id } of cards)
      await this.queue.change(workspaceId, channelId, (tx) =>
        tx.query(`${SEND_NOW} WHERE workspace_id = $1 AND id = $2 AND status = 'failed'`, [workspaceId, id]),
      );
  }
}
