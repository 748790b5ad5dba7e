import { Injectable } from '@nestjs/common';
import { Database, withheldCases } from '@inquest/db';
import { Rpc, workspaceCaller } from '@inquest/rpc';
import { Inquiry } from '../inquiry/inquiry';
import { Groundwork } from '../steps/groundwork';
import { messageEntry } from '../journal/entry';
import { toMessage } from '../journal/stored';
import { enter, type ActiveRun, type Ending } from '../steps/active-run';

export const NO_MODEL = 'A follow-up question needs a model, and none is set up. An admin can add one under Models.';

/** The run that answers a follow-up question. */
@Injectable()
export class Replier {
  constructor(
    private readonly db: Database,
    private readonly rpc: Rpc,
    private readonly groundwork: Groundwork,
    private readonly inquiry: Inquiry,
  ) {}

  async run(active: ActiveRun): Promise<Ending> {
    const { journal, diagnostic, run, language, caller, signal } = active;
    const model = await this.inquiry.modelOf(active);
    if (!model) return { status: 'failed', error: NO_MODEL };
    enter(active, 'replan', 0);
    const where = { workspaceId: run.workspaceId, diagnosticId: diagnostic.id };
    const [discovery, messages] = await Promise.all([
      // The person who asks may be allowed other tools than the person who started the diagnosis.
      diagnostic.fromSnapshot ? null : this.groundwork.discover(active),
      this.db.prisma.message.findMany({ where, orderBy: { id: 'desc' }, take: 40 }),
    ]);
    // A reply may repeat what the model reads, and may be shared later, so the model reads no private case.
    const withheld = await withheldCases(this.db, workspaceCaller(run.workspaceId), diagnostic.id);
    const history = messages.reverse().map((message) => withheld.fromMessage(toMessage(message)));
    const account = await this.inquiry.reply(active, model, discovery?.result ?? [], history);
    if (!account.claims.length)
      return {
        status: 'failed',
        error:
          account.shortfall?.kind === 'limit'
            ? `The model reached its limit on ${account.shortfall.message} without answering.`
            : account.shortfall?.message || 'The model gave no answer.',
      };

    await journal.flushed();
    const input = { diagnosticId: diagnostic.id, runId: run.id, language, model: account, evidence: journal.citable };
    const { reportId, markdown } = await this.rpc.call('writeReply', input, caller, { signal });
    return {
      status: 'succeeded',
      entry: messageEntry({ runId: run.id, role: 'assistant', content: markdown, reportId, userId: null }),
    };
  }
}
