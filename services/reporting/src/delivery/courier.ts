import { Injectable } from '@nestjs/common';
import type { Delivery as Listed } from '@inquest/contracts';
import { Database, type Channel, type Delivery, type Prisma } from '@inquest/db';
import { Rpc, workspaceCaller } from '@inquest/rpc';
import { Refusal } from '../channels/kind';
import { kindOf } from '../channels/kinds';
import { Links, type OpenChannel } from '../channels/links';
import { ChannelHealth } from './channel-health';
import { Contents } from './contents';
import { digestOf } from './digest';
import { FloodGate } from './flood-gate';
import { Handling } from './handling';
import { incidentShownBy } from './live-cards';
import { OUT_OF_DATE, Queue } from './queue';
import { retryAfter } from './retry';

/** Slack takes about one message a second in a channel. */
const CHAT_PACE_MS = 1000;
/** Gives a delivery the status `$3`, unless it has changed since revision `$2`, in which case it stays pending. */
const SETTLED = `status = CASE WHEN revision = $2 THEN $3 ELSE status END,
  due_at = now() + CASE WHEN revision = $2 THEN interval '0' ELSE interval '2 seconds' END`;

/** Makes one message show what it should now, by posting it, by updating it, or by finding that it already does. */
@Injectable()
export class Courier {
  constructor(
    private readonly db: Database,
    private readonly rpc: Rpc,
    private readonly links: Links,
    private readonly contents: Contents,
    private readonly handling: Handling,
    private readonly health: ChannelHealth,
    private readonly gate: FloodGate,
    private readonly queue: Queue,
  ) {}

  /** Resolves to how long the channel must be left alone. */
  async deliver(channel: Channel, delivery: Delivery, signal: AbortSignal): Promise<number> {
    const isInRoom = kindOf(channel.kind).room && delivery.kind === 'card';
    const subject = isInRoom ? await incidentShownBy(this.db, delivery) : delivery.subject;
    if (!subject) return this.settle(delivery, 'skipped');
    if (!delivery.routed && !(await this.route(channel, delivery))) return this.settle(delivery, 'skipped');
    const content = await this.contents.of({ ...delivery, subject });
    if (!content) return this.settle(delivery, 'skipped');
    const open = this.links.open(channel, signal);
    const { kind, link } = open;
    if (isInRoom && !delivery.postedAt && (await this.gate.holds(delivery))) return this.settle(delivery, 'held');
    const message = await this.handling.addTo(content, delivery.workspaceId, kind);
    const body = kind.render(message, link.settings);
    const digest = digestOf(kind, message, body, delivery.digest);
    if (!digest) return this.settle(delivery, delivery.sentCount ? 'sent' : 'skipped');
    if (digest === delivery.digest) return this.settle(delivery, 'sent');
    const pauseMs = await this.attempt(channel, open, delivery, body, digest);
    if (signal.aborted) await this.forgetShownState(delivery);
    return Math.max(pauseMs, kind.room ? CHAT_PACE_MS : 0);
  }

  /** An incident's own labels are only those that all its alerts share, so two teams' incident would reach neither. */
  private async route({ workspaceId, match }: Channel, delivery: Delivery): Promise<boolean> {
    const query = { incidentId: delivery.subject, label: match, limit: 1 };
    const { items } = await this.rpc.call('listAlerts', query, workspaceCaller(workspaceId));
    if (items.length) await this.store(delivery, { routed: true });
    return items.length > 0;
  }

  private async attempt(
    channel: Channel,
    { kind, link, explain }: OpenChannel,
    delivery: Delivery,
    body: unknown,
    digest: string,
  ): Promise<number> {
    const { id, workspaceId, externalId, parentId, sentCount, postedAt } = delivery;
    const attempts = delivery.attempts + 1;
    const card =
      delivery.kind === 'reply' && parentId
        ? await this.db.prisma.delivery.findFirst({ where: { workspaceId, id: parentId } })
        : null;
    await this.store(delivery, { attempts, digest: null, postedAt: postedAt ?? new Date() });
    const sending = {
      key: `${id}-${sentCount}`,
      externalId,
      threadId: card?.externalId ?? null,
      maybePostedSince: externalId ? null : postedAt,
    };
    let sentId: string;
    try {
      sentId = await kind.send(link, body, sending);
    } catch (error) {
      const retry = retryAfter(error, attempts);
      await this.store(delivery, {
        error: explain(error),
        dueAt: new Date(Date.now() + (retry?.pauseMs ?? 0)),
        ...(error instanceof Refusal && error.outlook === 'gone' && { externalId: null, postedAt: new Date() }),
      });
      await this.health.report(channel, explain(error));
      if (!retry) return this.settle(delivery, 'failed');
      return retry.wholeChannel ? retry.pauseMs : 0;
    }
    await this.db.prepared.query(
      `UPDATE deliveries SET ${SETTLED}, external_id = $4, digest = $5, sent_count = $6, sent_at = now(), attempts = 0, error = NULL
       WHERE id = $1 AND workspace_id = $7`,
      [id, delivery.revision, 'sent', sentId, digest, sentCount + 1, workspaceId],
    );
    await this.health.report(channel, null);
    return 0;
  }

  private async settle({ id, workspaceId, revision }: Delivery, status: Listed['status']): Promise<0> {
    await this.db.prepared.query(`UPDATE deliveries SET ${SETTLED} WHERE id = $1 AND workspace_id = $4`, [
      id,
      revision,
      status,
      workspaceId,
    ]);
    return 0;
  }

  /** A worker that stalled and lost its job may have written an older state over its successor's. */
  private forgetShownState({ workspaceId, channelId, id }: Delivery): Promise<void> {
    return this.queue.change(workspaceId, channelId, (tx) =>
      tx.query(`UPDATE deliveries SET ${OUT_OF_DATE}, digest = NULL WHERE workspace_id = $1 AND id = $2`, [
        workspaceId,
        id,
      ]),
    );
  }

  private async store({ workspaceId, id }: Delivery, data: Prisma.DeliveryUpdateManyMutationInput): Promise<void> {
    await this.db.prisma.delivery.updateMany({ where: { workspaceId, id }, data });
  }
}
