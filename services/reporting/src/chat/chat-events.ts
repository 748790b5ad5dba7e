import { Injectable } from '@nestjs/common';
import { can, found, InquestError, type Caller, type ErrorCode, type Input, type Payload } from '@inquest/contracts';
import { Database, newId, type Channel, type ChatEvent, type Delivery } from '@inquest/db';
import { GiveUp, RetryLater, Works, type JobContext } from '@inquest/jobs';
import { Callers, Rpc, workspaceCaller } from '@inquest/rpc';
import { kindOf } from '../channels/kinds';
import { Links } from '../channels/links';
import type { Message } from '../channels/message';
import { refusalOf } from '../delivery/notices';
import { OUT_OF_DATE, Queue } from '../delivery/queue';
import { retryAfter } from '../delivery/retry';
import type { RefusalReason } from '../delivery/wording';
import { CardActions } from './card-actions';

type Event = ChatEvent & { delivery: Delivery & { channel: Channel } };
type Outcome = 'done' | RefusalReason;

/** How long a question waits for the run before it. */
const WAIT_FOR_RUN_MS = 10 * 60_000;
/** People also talk to each other in a thread, and should not be told the same after each line. */
const QUIET_MS = 10 * 60_000;
const REASONS: Partial<Record<ErrorCode, RefusalReason>> = {
  FORBIDDEN: 'forbidden',
  NOT_FOUND: 'no_diagnosis',
  MODEL_NOT_FOUND: 'no_model',
  RUN_IN_PROGRESS: 'busy',
  INVALID_INPUT: 'too_long',
};

/** Acts on stored clicks and replies. */
@Injectable()
export class ChatEvents {
  constructor(
    private readonly db: Database,
    private readonly rpc: Rpc,
    private readonly callers: Callers,
    private readonly links: Links,
    private readonly queue: Queue,
    private readonly actions: CardActions,
  ) {}

  @Works('handleChatEvent')
  async handle({ eventId: id }: Payload<'handleChatEvent'>, { workspaceId, signal }: JobContext): Promise<void> {
    const where = { workspaceId, id, content: { not: '' } };
    const event = await this.db.prisma.chatEvent.findFirst({
      where,
      include: { delivery: { include: { channel: true } } },
    });
    if (!event) return;
    const person = await this.personOf(event);
    if (event.kind === 'vote' || event.kind === 'question') await this.talk(event, person, signal);
    else await this.act(event, person, signal);
    await this.db.prisma.chatEvent.updateMany({ where, data: { content: '' } });
  }

  /** A button has nothing else to show that it was refused, so each press is answered. */
  private async act(event: Event, person: Caller | null, signal: AbortSignal): Promise<void> {
    if (!person) return this.tell(event, 'unlinked', signal);
    const platform = kindOf(event.delivery.channel.kind).label;
    const answer = await this.actions.act({
      event,
      person,
      platform,
      language: await this.callers.languageOf(event.workspaceId),
    });
    if (answer) await this.sendPrivately(event, answer, signal);
  }

  private async talk(event: Event, person: Caller | null, signal: AbortSignal): Promise<void> {
    const outcome = await (event.kind === 'vote' ? this.vote(event, person) : this.ask(event, person)).catch(
      (error: unknown) => {
        if (!(error instanceof InquestError) || error.status >= 500) throw error;
        return REASONS[error.code] ?? 'failed';
      },
    );
    if (outcome === 'busy' && Date.now() - +event.createdAt < WAIT_FOR_RUN_MS)
      throw new RetryLater('A run is going.', 2000);
    if (outcome !== 'done' && event.kind === 'question' && (await this.mayTell(event, outcome)))
      await this.tell(event, outcome, signal);
  }

  /** With the permissions that they have now. */
  private async personOf({ workspaceId, chatUserId, delivery }: Event): Promise<Caller | null> {
    const identity = await this.db.prisma.chatIdentityView.findFirst({
      where: { workspaceId, chatUserId, app: found(delivery.channel.app, 'chat app') },
    });
    return identity && this.callers.resolve({ workspaceId, userId: identity.userId, keyId: null });
  }

  private async vote(
    { id, workspaceId, chatUserId, content, delivery }: Event,
    person: Caller | null,
  ): Promise<Outcome> {
    const caller = person && can(person, 'feedback:vote') ? person : workspaceCaller(workspaceId);
    const source = delivery.channel.kind as Input<'toggleChatVote'>['source'];
    const { diagnosticId } = await this.rpc.call(
      'toggleChatVote',
      { messageId: content, source, chatUserId, clickId: id },
      caller,
    );
    // Counted under the channel's lock, so that of two clicks at once the later write has both.
    await this.queue.change(workspaceId, delivery.channelId, (tx) =>
      tx.query(
        `UPDATE deliveries SET ${OUT_OF_DATE}, voted_id = $2,
           votes = (SELECT count(DISTINCT voter) FROM v_votes WHERE diagnostic_id = $3 AND message_id = $2)
         WHERE id = $1 AND workspace_id = $4`,
        [delivery.id, content, diagnosticId, workspaceId],
      ),
    );
    return 'done';
  }

  private async ask(
    { workspaceId, content, createdAt, delivery: card }: Event,
    person: Caller | null,
  ): Promise<Outcome> {
    if (!person) return 'unlinked';
    if (!can(person, 'diagnostics:write')) return 'forbidden';
    const { prisma } = this.db;
    const posted = await prisma.incidentView.findFirst({ where: { workspaceId, id: card.subject } });
    const heirId = posted?.mergedIntoId;
    const incident = heirId ? await prisma.incidentView.findFirst({ where: { workspaceId, id: heirId } }) : posted;
    const where = { workspaceId, id: incident?.diagnosticId ?? '', shared: true };
    const diagnostic = await prisma.diagnosticView.findFirst({ where, select: { id: true, incidentId: true } });
    if (!diagnostic) return 'no_diagnosis';
    // An earlier attempt may have asked, and died before it could say so.
    const asked = { workspaceId, diagnosticId: diagnostic.id, role: 'user', content, createdAt: { gte: createdAt } };
    const { runId } =
      (await prisma.messageView.findFirst({ where: asked })) ??
      (await this.rpc.call('askFollowUp', { id: diagnostic.id, content }, person));
    const { channelId, title, rank } = card;
    const data = {
      id: newId(),
      workspaceId,
      channelId,
      kind: 'reply',
      subject: runId,
      incidentId: diagnostic.incidentId,
      parentId: card.id,
      title,
      rank,
    };
    await this.queue.change(workspaceId, channelId, (tx) =>
      tx.prisma.delivery.createMany({ data, skipDuplicates: true }),
    );
    return 'done';
  }

  /** Returns whether to show this refusal. It is not shown if the person recently got the same one in this thread. */
  private async mayTell(
    { id, workspaceId, deliveryId, chatUserId, delivery }: Event,
    told: RefusalReason,
  ): Promise<boolean> {
    const lately = {
      workspaceId,
      deliveryId,
      chatUserId,
      told,
      id: { not: id },
      createdAt: { gt: new Date(Date.now() - QUIET_MS) },
    };
    let first = false;
    await this.queue.change(workspaceId, delivery.channelId, async ({ prisma }) => {
      first = !(await prisma.chatEvent.count({ where: lately }));
      if (first) await prisma.chatEvent.updateMany({ where: { workspaceId, id }, data: { told } });
    });
    return first;
  }

  /** Tells only the asker why nothing happens. */
  private async tell(event: Event, reason: RefusalReason, signal: AbortSignal): Promise<void> {
    const { workspaceId, chatUserId, delivery } = event;
    const chatUser = {
      app: found(delivery.channel.app, 'chat app'),
      platform: kindOf(delivery.channel.kind).label,
      chatUserId,
    };
    const oneTime =
      reason === 'unlinked' ? await this.rpc.call('createChatLink', chatUser, workspaceCaller(workspaceId)) : null;
    const message = refusalOf(reason, await this.callers.languageOf(workspaceId), oneTime?.url);
    await this.sendPrivately(event, message, signal);
  }

  private async sendPrivately(
    { chatUserId, delivery, kind: eventKind }: Event,
    message: Message,
    signal: AbortSignal,
  ): Promise<void> {
    if (!delivery.externalId) return;
    const { kind, link, explain } = this.links.open(delivery.channel, signal);
    const to = { chatUserId, cardId: delivery.externalId, inThread: eventKind === 'question' };
    await found(kind.chat, 'chat app')
      .sendPrivately(link, to, message)
      .catch((error: unknown) => {
        const retry = retryAfter(error, 1);
        throw retry?.wholeChannel
          ? new RetryLater(explain(error), retry.pauseMs)
          : new (retry ? Error : GiveUp)(explain(error));
      });
  }
}
