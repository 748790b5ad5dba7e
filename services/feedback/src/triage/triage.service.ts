import { Injectable } from '@nestjs/common';
import { InquestError, type Caller, type Input, type Output } from '@inquest/contracts';
import { Database, newId, type Transaction } from '@inquest/db';
import { Outbox } from '@inquest/jobs';
import { Handles, type CallContext } from '@inquest/rpc';
import { checkedContent } from '../experiences/content';
import { ExperiencesService } from '../experiences/experiences.service';

export const NO_SUCH_FEEDBACK = 'There is no such feedback. Whoever gave it may have withdrawn it.';

@Injectable()
export class TriageService {
  constructor(
    private readonly db: Database,
    private readonly outbox: Outbox,
    private readonly experiences: ExperiencesService,
  ) {}

  @Handles('convertFeedback')
  async convert(
    { feedbackIds, agentId, experiences }: Input<'convertFeedback'>,
    { caller }: CallContext,
  ): Promise<Output<'convertFeedback'>> {
    // The conversion is known by the id of its first experience.
    const experienceId = newId();
    const drafts = experiences.map(({ content, sortOrder }, index) => ({
      id: index === 0 ? experienceId : newId(),
      content: checkedContent(content),
      sortOrder,
    }));
    const agent = await this.experiences.agentOf(caller, agentId);
    await this.db.transaction(async (tx) => {
      await this.claim(tx, caller, feedbackIds, { status: 'CONVERTED', experienceId });
      await this.experiences.write(tx, agent, drafts, experienceId);
    });
    return { experienceId };
  }

  @Handles('dismissFeedback')
  async dismiss(
    { feedbackIds }: Input<'dismissFeedback'>,
    { caller }: CallContext,
  ): Promise<Output<'dismissFeedback'>> {
    await this.db.transaction((tx) => this.claim(tx, caller, feedbackIds, { status: 'DISMISSED' }));
    return { updated: feedbackIds.length };
  }

  /**
   * Rows are locked in the order of their ids, so that overlapping selections wait for each other and cannot deadlock.
   */
  private async claim(
    tx: Transaction,
    { workspaceId, userId }: Caller,
    ids: string[],
    outcome: { status: 'CONVERTED' | 'DISMISSED'; experienceId?: string },
  ): Promise<void> {
    const rows = await tx.query<{ id: string; status: string; reason: string; diagnosticId: string }>(
      'SELECT id, status, reason, diagnostic_id AS "diagnosticId" FROM feedback WHERE workspace_id = $1 AND id = ANY($2) ORDER BY id FOR UPDATE',
      [workspaceId, ids],
    );
    const handledIds = rows.filter(({ status }) => status !== 'PENDING').map(({ id }) => id);
    if (rows.length < ids.length) throw new InquestError('NOT_FOUND', NO_SUCH_FEEDBACK);
    if (handledIds.length)
      throw new InquestError(
        'FEEDBACK_ALREADY_HANDLED',
        'Some of this feedback has already been handled, so nothing was changed.',
        { handledIds },
      );
    await tx.prisma.feedback.updateMany({
      where: { workspaceId, id: { in: ids } },
      data: { ...outcome, handledById: userId, handledAt: new Date() },
    });
    const disputed = rows
      .filter(({ reason }) => reason === 'WRONG_RESULT')
      .map(({ diagnosticId }) => ({ diagnosticId }));
    await this.outbox.addMany(tx, 'syncCase', workspaceId, disputed);
  }
}
