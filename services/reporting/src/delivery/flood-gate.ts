import { Injectable } from '@nestjs/common';
import { Database, newId, type Delivery } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { OUT_OF_DATE, Queue } from './queue';

/**
 * This limit applies to each severity, so that warnings cannot block a critical incident. People do not read more cards
 * than this.
 */
const MAX_CARDS = 10;
const PERIOD_MS = 5 * 60_000;

/** For each chat, as many held cards of open critical incidents as it has room for, the newest first. */
const OVERDUE = `SELECT channels.workspace_id AS "workspaceId", channels.id AS "channelId", array_agg(held.id) AS ids
  FROM channels, LATERAL (
    SELECT card.id, card.rank, row_number() OVER (ORDER BY card.id DESC) AS place FROM v_incidents AS incident
    JOIN deliveries AS card ON card.channel_id = channels.id AND card.incident_id = incident.id AND card.status = 'held'
    WHERE incident.workspace_id = channels.workspace_id AND incident.status = 'open' AND incident.level = 'critical'
  ) AS held
  WHERE enabled AND place <= ${MAX_CARDS} - (
    SELECT count(*) FROM deliveries WHERE channel_id = channels.id AND kind = 'card' AND rank = held.rank AND posted_at > $1)
  GROUP BY 1, 2`;

/** Past the limit, a chat's new cards are held, and counted on one notice. */
@Injectable()
export class FloodGate {
  constructor(
    private readonly db: Database,
    private readonly queue: Queue,
  ) {}

  /**
   * Posts the held cards of unacknowledged critical incidents when there is room. Such an incident may never change
   * again, and must not remain only a count.
   */
  @Every(10_000)
  async releaseCritical(): Promise<void> {
    // Across workspaces: one sweep serves them all.
    const overdue = await this.db.query<{ workspaceId: string; channelId: string; ids: string[] }>(OVERDUE, [
      new Date(Date.now() - PERIOD_MS),
    ]);
    for (const { workspaceId, channelId, ids } of overdue)
      await this.queue.change(workspaceId, channelId, (tx) =>
        tx.query(`UPDATE deliveries SET ${OUT_OF_DATE} WHERE workspace_id = $1 AND id = ANY ($2) AND status = 'held'`, [
          workspaceId,
          ids,
        ]),
      );
  }

  async holds({ id, workspaceId, channelId, rank, parentId }: Delivery): Promise<boolean> {
    const since = new Date(Date.now() - PERIOD_MS);
    const where = { workspaceId, channelId };
    const recent = await this.db.prisma.delivery.count({
      where: { ...where, kind: 'card', rank, postedAt: { gt: since } },
    });
    if (recent < MAX_CARDS) return false;
    if (parentId) return true;
    await this.queue.change(workspaceId, channelId, async (tx) => {
      const notice = { ...where, kind: 'overflow' };
      const { id: noticeId } =
        (await tx.prisma.delivery.findFirst({ where: { ...notice, createdAt: { gt: since } } })) ??
        (await tx.prisma.delivery.create({ data: { ...notice, id: newId(), subject: id } }));
      await tx.query(`UPDATE deliveries SET ${OUT_OF_DATE} WHERE workspace_id = $1 AND id = $2`, [
        workspaceId,
        noticeId,
      ]);
      await tx.prisma.delivery.updateMany({ where: { workspaceId, id }, data: { parentId: noticeId } });
    });
    return true;
  }
}
