import { Injectable } from '@nestjs/common';
import { InquestError, type Input, type Language, type Output, type WorkspaceSettings } from '@inquest/contracts';
import { Database, type Feedback } from '@inquest/db';
import { cutToTokens, Llm, promptTokensOf, textOf, type ChatMessage, type Prompt } from '@inquest/llm';
import { Handles, Rpc, type CallContext } from '@inquest/rpc';
import { ExperiencesService } from '../experiences/experiences.service';
import { NO_SUCH_FEEDBACK } from '../triage/triage.service';
import { materialOf, type Exchange } from './material';
import { draftPrompt, readDraft } from './prompt';

/** This deadline covers the call and its one retry together. */
const DEADLINE_MS = 60_000;

@Injectable()
export class Drafter {
  constructor(
    private readonly db: Database,
    private readonly rpc: Rpc,
    private readonly llm: Llm,
    private readonly experiences: ExperiencesService,
  ) {}

  @Handles('listFeedbackExchanges')
  async exchanges(
    { feedbackIds }: Input<'listFeedbackExchanges'>,
    context: CallContext,
  ): Promise<Output<'listFeedbackExchanges'>> {
    const exchanges = await this.withExchanges(await this.rows(feedbackIds, context), context);
    return { items: exchanges.map(({ id, question, reply, trace }) => ({ feedbackId: id, question, reply, trace })) };
  }

  @Handles('draftExperiences')
  async draft(
    { feedbackIds, agentId }: Input<'draftExperiences'>,
    context: CallContext,
  ): Promise<Output<'draftExperiences'>> {
    const { caller } = context;
    const rows = await this.rows(feedbackIds, context);
    const [onlyAgentId, ...otherAgentIds] = agentId ? [agentId] : new Set(rows.map((row) => row.agentId));
    if (!onlyAgentId || otherAgentIds.length) {
      throw new InquestError('INVALID_INPUT', 'agentId: is needed, since this feedback is about more than one agent');
    }
    const agent = await this.experiences.agentOf(caller, onlyAgentId);
    const exchanges = await this.withExchanges(rows, context);
    const goneIds = feedbackIds.filter((id) => !exchanges.some((exchange) => exchange.id === id));
    if (goneIds.length)
      throw new InquestError(
        'FEEDBACK_MESSAGE_GONE',
        'The message behind some of this feedback has been deleted. Leave it out, or write the lesson yourself.',
        { goneIds },
      );

    const workspace = await this.db.prisma.workspaceView.findFirstOrThrow({ where: { id: caller.workspaceId } });
    const model = await this.llm.find(
      caller.workspaceId,
      'chat',
      (workspace.settings as WorkspaceSettings).feedback?.draftModelId,
    );
    if (!model)
      throw new InquestError(
        'MODEL_NOT_FOUND',
        'No model is set up, so there is no draft. Write the lesson yourself, or add a model.',
      );
    const existing = (await this.experiences.of(agent)).map(({ content }) => content);
    const material = exchanges.map(materialOf);
    const corrections: ChatMessage[] = [];
    const prompt = (): Prompt => ({
      messages: [
        ...draftPrompt(material, existing, workspace.language as Language, promptTokensOf(model)),
        ...corrections,
      ],
    });

    const deadline = Date.now() + DEADLINE_MS;
    const purpose = { scene: 'feedback_experience_draft', userId: caller.userId, agentId: agent.id } as const;
    for (let retried = false; ; retried = true) {
      const text = textOf(
        (await this.llm.chat(model, prompt, { ...purpose, timeoutMs: deadline - Date.now() })).message,
      );
      const draft = readDraft(text, Math.min(rows.length, 2));
      if ('experiences' in draft) return draft;
      if (retried)
        throw new InquestError('LLM_CALL_FAILED', `The model's draft could not be used, twice. ${draft.fault}`);
      corrections.push(
        { role: 'assistant', content: cutToTokens(text, 500) || '(nothing)' },
        { role: 'user', content: `That answer cannot be used. ${draft.fault} Answer again, with the JSON only.` },
      );
    }
  }

  private async rows(ids: string[], { caller: { workspaceId } }: CallContext): Promise<Feedback[]> {
    const rows = await this.db.prisma.feedback.findMany({
      where: { workspaceId, id: { in: ids } },
      orderBy: { id: 'desc' },
    });
    if (rows.length < ids.length) throw new InquestError('NOT_FOUND', NO_SUCH_FEEDBACK);
    return rows;
  }

  private async withExchanges(rows: Feedback[], { caller, requestId }: CallContext): Promise<(Feedback & Exchange)[]> {
    const { items } = await this.rpc.call(
      'readExchanges',
      { messageIds: rows.map(({ messageId }) => messageId) },
      caller,
      { requestId },
    );
    return rows.flatMap((row) =>
      items.filter(({ messageId }) => messageId === row.messageId).map((exchange) => ({ ...row, ...exchange })),
    );
  }
}
