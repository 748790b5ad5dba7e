import { Injectable } from '@nestjs/common';
import { Database, newId } from '@inquest/db';
import { Every, Outbox } from '@inquest/jobs';
import { redact } from '@inquest/redaction';
import type { Incoming } from '../channels/kind';
import { readChoice } from './silence-offer';

const KEEP_MS = 7 * 86_400_000;

@Injectable()
export class Inbox {
  constructor(
    private readonly db: Database,
    private readonly outbox: Outbox,
  ) {}

  /**
   * Commits an event with its job, once. Talk that is not about one of Inquest's messages is not stored. A platform
   * spreads an app's events over all its sockets, so the message may be in any channel of that app.
   */
  async receive(app: string, { messageId, content: raw, ...incoming }: Incoming): Promise<void> {
    const content = redact(raw).trim();
    // An offer to silence is a message for one person, which no delivery records. Its buttons name the click that asked for it.
    const offer = { id: readChoice(content).offerId, kind: 'offer', chatUserId: incoming.chatUserId };
    const where = {
      ...(incoming.kind === 'silence' ? { events: { some: offer } } : { externalId: messageId }),
      channel: { app, enabled: true },
      ...(incoming.kind === 'question' && { kind: 'card' }),
    };
    const delivery = content && (await this.db.acrossWorkspaces.delivery.findFirst({ where }));
    if (!delivery) return;
    const { workspaceId } = delivery;
    const data = { id: newId(), workspaceId, deliveryId: delivery.id, content, ...incoming };
    await this.db.transaction(async (tx) => {
      const { count } = await tx.prisma.chatEvent.createMany({ data, skipDuplicates: true });
      if (count) await this.outbox.add(tx, 'handleChatEvent', workspaceId, { eventId: data.id });
    });
  }

  /** Events are kept only to recognise redeliveries, so they are deleted long after the last one could arrive. */
  @Every(3_600_000)
  async forgetOldEvents(): Promise<void> {
    await this.db.acrossWorkspaces.chatEvent.deleteMany({
      where: { createdAt: { lt: new Date(Date.now() - KEEP_MS) } },
    });
  }
}
