import { Injectable } from '@nestjs/common';
import { found, InquestError, type Input, type Output, type Trace } from '@inquest/contracts';
import { Database, newId, visibleTo, type MessageView } from '@inquest/db';
import { redact } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { currentTraceParent } from '@inquest/runtime';
import { AgentsService } from '../agents/agents.service';
import { Lifecycle } from '../diagnostics/lifecycle';
import { Reader } from '../diagnostics/reader';
import { Inquiry } from '../inquiry/inquiry';
import { messageEntry } from '../journal/entry';
import { EventLog } from '../journal/event-log';
import { statusEntry } from '../runs/active-run';
import { Admission } from '../runs/admission';
import { NO_MODEL } from './replier';
import { traceOf } from './trace';

/** Each run reads all that came before it. */
const MAX_RUNS = 200;

@Injectable()
export class ConversationService {
  constructor(
    private readonly db: Database,
    private readonly reader: Reader,
    private readonly lifecycle: Lifecycle,
    private readonly agents: AgentsService,
    private readonly inquiry: Inquiry,
    private readonly events: EventLog,
    private readonly admission: Admission,
  ) {}

  @Handles('askFollowUp')
  async ask(
    { id: diagnosticId, content }: Input<'askFollowUp'>,
    { caller }: CallContext,
  ): Promise<Output<'askFollowUp'>> {
    const { workspaceId, userId, keyId } = caller;
    const agent = await this.agents.orDefault(workspaceId, (await this.reader.visible(caller, diagnosticId)).agentId);
    if (!(await this.inquiry.modelOf({ agent }))) throw new InquestError('MODEL_NOT_FOUND', NO_MODEL);
    return this.lifecycle.withLock(caller, diagnosticId, async (tx, { settled, epoch }) => {
      if (!settled)
        throw new InquestError('RUN_IN_PROGRESS', 'Inquest is still working here. Wait for it to finish, or stop it.');
      if ((await tx.prisma.run.count({ where: { workspaceId, diagnosticId } })) >= MAX_RUNS) {
        throw new InquestError('CONFLICT', `A conversation has at most ${MAX_RUNS} turns. Start a new diagnosis.`);
      }
      const run = {
        id: newId(),
        workspaceId,
        diagnosticId,
        kind: 'reply',
        userId,
        keyId,
        agentId: agent.id,
        priority: 'manual',
      };
      await tx.prisma.run.createMany({ data: { ...run, traceParent: currentTraceParent() ?? null } });
      const hold = { workspaceId, diagnosticId, runId: run.id, epoch: epoch + 1 };
      await tx.prisma.diagnostic.updateMany({
        where: { workspaceId, id: diagnosticId },
        data: { currentRunId: run.id, settled: false, epoch: hold.epoch },
      });
      const question = messageEntry({ runId: run.id, role: 'user', content: redact(content), reportId: null, userId });
      await this.events.writeIn(tx, hold, [question, statusEntry(run, 'queued')]);
      tx.afterCommit(() => this.admission.poke());
      return { id: question.messages[0].id, runId: run.id };
    });
  }

  @Handles('getMessageTrace')
  async trace({ id }: Input<'getMessageTrace'>, { caller }: CallContext): Promise<Output<'getMessageTrace'>> {
    const { prisma } = this.db;
    const message = await prisma.messageView.findFirst({ where: { workspaceId: caller.workspaceId, id } });
    const visible =
      message && (await prisma.diagnosticView.count({ where: { ...visibleTo(caller), id: message.diagnosticId } }));
    const traces = visible ? await this.tracesOf(caller.workspaceId, [message]) : [];
    return found(traces[0], 'message');
  }

  @Handles('readExchanges')
  async exchanges(
    { messageIds }: Input<'readExchanges'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'readExchanges'>> {
    const { prisma } = this.db;
    const replies = await prisma.messageView.findMany({
      where: { workspaceId, id: { in: messageIds }, role: 'assistant' },
    });
    const [questions, traces] = await Promise.all([
      prisma.message.findMany({ where: { ...ofRuns(workspaceId, replies), role: 'user' } }),
      this.tracesOf(workspaceId, replies),
    ]);
    const items = replies.flatMap(({ id, runId, content }) => {
      const [question, trace] = [
        questions.find((item) => item.runId === runId),
        traces.find((item) => item.id === runId),
      ];
      return question && trace ? [{ messageId: id, question: question.content, reply: content, trace }] : [];
    });
    return { items };
  }

  /** A message holds its run's id, so its trace does not depend on its place in the history. */
  private async tracesOf(workspaceId: string, messages: MessageView[]): Promise<Trace[]> {
    const where = ofRuns(workspaceId, messages);
    const [runs, steps] = await Promise.all([
      this.db.prisma.run.findMany({ where: { workspaceId, id: where.runId } }),
      this.db.prisma.step.findMany({ where, omit: { result: true }, orderBy: { number: 'asc' } }),
    ]);
    return runs.map((run) => traceOf(run, steps));
  }
}

/** The diagnostics are named too, since that is what the tables are indexed by. */
function ofRuns(
  workspaceId: string,
  messages: MessageView[],
): { workspaceId: string; diagnosticId: { in: string[] }; runId: { in: string[] } } {
  return {
    workspaceId,
    diagnosticId: { in: messages.map(({ diagnosticId }) => diagnosticId) },
    runId: { in: messages.map(({ runId }) => runId) },
  };
}
