import { Injectable } from '@nestjs/common';
import {
  found,
  InquestError,
  type Caller,
  type FeedbackReason,
  type FeedbackSource,
  type Input,
  type Output,
  type Payload,
} from '@inquest/contracts';
import { Database, newId, takeTurn, visibleMessage, visibleTo, type MessageView, type Transaction } from '@inquest/db';
import { Outbox, Works, type JobContext } from '@inquest/jobs';
import { redact } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';

type Votable = Pick<MessageView, 'id' | 'workspaceId' | 'diagnosticId' | 'agentId'>;

interface Vote {
  voter: string;
  userId: string | null;
  reason: FeedbackReason;
  comment: string | null;
  source: FeedbackSource;
}

function voterOf({ userId }: Caller): string {
  if (!userId) throw new InquestError('FORBIDDEN', 'Only a person may do this.');
  return userId;
}

@Injectable()
export class VotesService {
  constructor(
    private readonly db: Database,
    private readonly outbox: Outbox,
  ) {}

  @Handles('castVote')
  async cast({ id, reason, comment }: Input<'castVote'>, { caller }: CallContext): Promise<Output<'castVote'>> {
    const message = await this.votable(caller, id);
    const { userId, via } = caller;
    const vote: Vote = {
      voter: voterOf(caller),
      userId,
      reason,
      comment: comment ? redact(comment) : null,
      source: via === 'web' ? 'web' : 'api',
    };
    return { id: await this.db.transaction((tx) => this.upsert(tx, message, vote)) };
  }

  @Handles('withdrawVote')
  async withdraw({ id }: Input<'withdrawVote'>, { caller }: CallContext): Promise<Output<'withdrawVote'>> {
    const message = await this.votable(caller, id);
    return { id: await this.db.transaction((tx) => this.remove(tx, message, voterOf(caller))) };
  }

  @Handles('listOwnVotes')
  async own({ id }: Input<'listOwnVotes'>, { caller }: CallContext): Promise<Output<'listOwnVotes'>> {
    const { prisma } = this.db;
    found(
      await prisma.diagnosticView.findFirst({ where: { ...visibleTo(caller), id }, select: { id: true } }),
      'diagnostic',
    );
    const where = { workspaceId: caller.workspaceId, diagnosticId: id, voter: voterOf(caller), withdrawn: false };
    const rows = await prisma.feedback.findMany({
      where,
      select: { id: true, messageId: true, reason: true },
      orderBy: { id: 'desc' },
      distinct: 'messageId',
    });
    return { items: rows as Output<'listOwnVotes'>['items'] };
  }

  @Handles('toggleChatVote')
  async toggle(
    { messageId, source, chatUserId, clickId }: Input<'toggleChatVote'>,
    { caller }: CallContext,
  ): Promise<Output<'toggleChatVote'>> {
    const message = await this.votable(caller, messageId);
    const { workspaceId, diagnosticId } = message;
    const vote: Vote = {
      voter: caller.userId ?? `${source}:${chatUserId}`,
      userId: caller.userId,
      reason: 'NO_REASON',
      comment: null,
      source,
    };
    return this.db.transaction(async (tx) => {
      // Two quick clicks must toggle twice, not both find the vote missing.
      await takeTurn(tx, 'vote', `${messageId} ${vote.voter}`);
      const { count: fresh } = await tx.prisma.feedbackClick.createMany({
        data: { workspaceId, diagnosticId, clickId },
        skipDuplicates: true,
      });
      if (fresh && !(await this.remove(tx, message, vote.voter))) await this.upsert(tx, message, vote);
      return { diagnosticId };
    });
  }

  /**
   * Erases the comments of a deleted diagnosis. The rows stay, so that the counts and the origins of experiences remain
   * right.
   */
  @Works('purgeFeedback')
  async purge({ diagnosticId }: Payload<'purgeFeedback'>, { workspaceId }: JobContext): Promise<void> {
    await this.db.query(
      'UPDATE feedback SET comment = NULL WHERE id IN (SELECT id FROM feedback WHERE workspace_id = $1 AND diagnostic_id = $2 ORDER BY id FOR UPDATE)',
      [workspaceId, diagnosticId],
    );
    await this.db.prisma.feedbackClick.deleteMany({ where: { workspaceId, diagnosticId } });
  }

  private async votable(caller: Caller, id: string): Promise<Votable> {
    const { role, ...votable } = await visibleMessage(this.db.prisma, caller, id);
    if (role !== 'assistant') throw new InquestError('INVALID_INPUT', 'Only a report or a reply takes a thumbs-down.');
    return votable;
  }

  /** Only a pending vote is updated. Once it has been handled, the next vote makes a new row. */
  private async upsert(
    tx: Transaction,
    { id, workspaceId, diagnosticId, agentId }: Votable,
    { voter, userId, reason, comment, source }: Vote,
  ): Promise<string> {
    const [row] = await tx.query<{ id: string }>(
      `INSERT INTO feedback (id, workspace_id, diagnostic_id, message_id, agent_id, voter, user_id, reason, comment, source)
       VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
       ON CONFLICT (message_id, voter) WHERE status = 'PENDING'
       DO UPDATE SET reason = excluded.reason, comment = excluded.comment, source = excluded.source RETURNING id`,
      [newId(), workspaceId, diagnosticId, id, agentId, voter, userId, reason, comment, source],
    );
    await this.outbox.add(tx, 'syncCase', workspaceId, { diagnosticId });
    return found(row, 'feedback').id;
  }

  /** Withdraws a vote, and resolves to its id, or to null if there was none. */
  private async remove(
    tx: Transaction,
    { id, workspaceId, diagnosticId }: Votable,
    voter: string,
  ): Promise<string | null> {
    const rows = await tx.query<{ id: string }>(
      'SELECT id FROM feedback WHERE workspace_id = $1 AND diagnostic_id = $2 AND message_id = $3 AND voter = $4 AND NOT withdrawn ORDER BY id FOR UPDATE',
      [workspaceId, diagnosticId, id, voter],
    );
    const where = { workspaceId, id: { in: rows.map((row) => row.id) } };
    await tx.prisma.feedback.deleteMany({ where: { ...where, status: 'PENDING' } });
    await tx.prisma.feedback.updateMany({ where, data: { withdrawn: true } });
    if (rows.length) await this.outbox.add(tx, 'syncCase', workspaceId, { diagnosticId });
    return rows.at(-1)?.id ?? null;
  }
}
