import { Injectable } from '@nestjs/common';
import { Database, newId, type Delivery } from '@inquest/db';
import { OUT_OF_DATE, Queue } from './queue';

/** For each level, so that warnings cannot shut a critical incident out. More cards than this go unread. */
const MAX_CARDS = 10;
const PERIOD_MS = 5 * 60_000;

/** Past the limit, a chat's new cards are held, and counted on one notice. */
@Injectable()
export class FloodGate {
  constructor(
    private readonly db: Database,
    private readonly queue: Queue,
  ) {}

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
      await tx.query(`UPDATE deliveries SET ${OUT_OF_DATE} WHERE id = $1`, [noticeId]);
      await tx.prisma.delivery.updateMany({ where: { workspaceId, id }, data: { parentId: noticeId } });
    });
    return true;
  }
}
