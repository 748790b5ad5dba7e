import { Injectable } from '@nestjs/common';
import { found, InquestError, type Input, type Output, type Trace } from '@inquest/contracts';
import { Database, newId, visibleMessage, withheldCases, type MessageHead } from '@inquest/db';
import { redact } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { AgentsService } from '../agents/agents.service';
import { Lifecycle } from '../diagnostics/lifecycle';
import { visibleDiagnostic } from '../diagnostics/visible';
import { Inquiry } from '../inquiry/inquiry';
import { questionEntry } from '../journal/entry';
import { Openings } from '../runs/openings';
import { NO_MODEL } from '../investigation/replier';
import { traceOf } from './trace';

/** A conversation is limited, because each run reads all the runs before it. */
const MAX_RUNS = 200;

@Injectable()
export class ConversationService {
  constructor(
    private readonly db: Database,
    private readonly lifecycle: Lifecycle,
    private readonly agents: AgentsService,
    private readonly inquiry: Inquiry,
    private readonly openings: Openings,
  ) {}

  @Handles('askFollowUp')
  async ask(
    { id: diagnosticId, content }: Input<'askFollowUp'>,
    { caller }: CallContext,
  ): Promise<Output<'askFollowUp'>> {
    const { workspaceId, userId, keyId } = caller;
    const { agentId } = await visibleDiagnostic(this.db.prisma, caller, diagnosticId);
    const agent = await this.agents.orDefault(workspaceId, agentId);
    if (!(await this.inquiry.modelOf({ agent }))) throw new InquestError('MODEL_NOT_FOUND', NO_MODEL);
    return this.lifecycle.withLock(caller, diagnosticId, async (tx, { settled, epoch }) => {
      if (!settled)
        throw new InquestError('RUN_IN_PROGRESS', 'Inquest is still working here. Wait for it to finish, or stop it.');
      if ((await tx.prisma.run.count({ where: { workspaceId, diagnosticId } })) >= MAX_RUNS) {
        throw new InquestError('CONFLICT', `A conversation has at most ${MAX_RUNS} turns. Start a new diagnosis.`);
      }
      const hold = { workspaceId, diagnosticId, runId: newId(), epoch: epoch + 1 };
      const question = questionEntry(hold.runId, redact(content), userId);
      await this.openings.openNext(tx, hold, {
        kind: 'reply',
        userId,
        keyId,
        agentId: agent.id,
        priority: 'manual',
        question,
      });
      return { id: question.messages[0].id, runId: hold.runId };
    });
  }

  @Handles('getMessageTrace')
  async trace({ id }: Input<'getMessageTrace'>, { caller }: CallContext): Promise<Output<'getMessageTrace'>> {
    const traces = await this.tracesOf(caller.workspaceId, [await visibleMessage(this.db.prisma, caller, id)]);
    return found(traces[0], 'message');
  }

  @Handles('readExchanges')
  async exchanges({ messageIds }: Input<'readExchanges'>, { caller }: CallContext): Promise<Output<'readExchanges'>> {
    const { workspaceId } = caller;
    const { prisma } = this.db;
    const stored = await prisma.messageView.findMany({
      where: { workspaceId, id: { in: messageIds }, role: 'assistant' },
    });
    const replies = await Promise.all(
      stored.map(async (reply) => (await withheldCases(this.db, caller, reply.diagnosticId)).fromMessage(reply)),
    );
    const [questions, traces] = await Promise.all([
      prisma.message.findMany({ where: { ...ofRuns(workspaceId, replies), role: 'user' } }),
      this.tracesOf(workspaceId, replies),
    ]);
    const items = replies.flatMap(({ id, runId, content }) => {
      const question = questions.find((item) => item.runId === runId);
      const trace = traces.find((item) => item.id === runId);
      return question && trace ? [{ messageId: id, question: question.content, reply: content, trace }] : [];
    });
    return { items };
  }

  /** A message holds its run's id, so its trace does not depend on its place in the history. */
  private async tracesOf(workspaceId: string, messages: MessageHead[]): Promise<Trace[]> {
    const where = ofRuns(workspaceId, messages);
    const [runs, steps] = await Promise.all([
      this.db.prisma.run.findMany({ where: { workspaceId, id: where.runId } }),
      this.db.prisma.step.findMany({ where, omit: { result: true }, orderBy: { number: 'asc' } }),
    ]);
    return runs.map((run) => traceOf(run, steps));
  }
}

/** The query also filters by diagnostic, because that is what the tables are indexed by. */
function ofRuns(
  workspaceId: string,
  messages: MessageHead[],
): { workspaceId: string; diagnosticId: { in: string[] }; runId: { in: string[] } } {
  return {
    workspaceId,
    diagnosticId: { in: messages.map(({ diagnosticId }) => diagnosticId) },
    runId: { in: messages.map(({ runId }) => runId) },
  };
}
