import { Injectable } from '@nestjs/common';
import { itemAt } from '@inquest/analysis';
import type { AvailableTool, CheckedClaim, Hypothesis, Message, ModelAccount } from '@inquest/contracts';
import { Database, type Model } from '@inquest/db';
import {
  cutToTokens,
  estimateTokens,
  guidanceTokensOf,
  Llm,
  promptTokensOf,
  textOf,
  type ChatMessage,
  type Prompt,
} from '@inquest/llm';
import { Rpc } from '@inquest/rpc';
import { enter, type ActiveRun } from '../steps/active-run';
import { allowanceFor, limitNear } from './allowance';
import { readAnswer, type Answer } from './answer';
import { argumentsOf, ModelTools } from './model-tools';
import { ModelTurns, type Turn } from './model-turns';
import { brief, diagnosisTask, history, LAST_TURN, repairTask, replyTask, systemPrompt } from './prompt';
import { toolboxOf, type Toolbox } from './toolbox';

/** What a dialogue starts with. Its turns are added to `messages`. */
interface Opening {
  /** The size in tokens of the prompt that this opening was written for. */
  room: number;
  toolbox: Toolbox;
  messages: ChatMessage[];
  /** What the model should have been given, but its window had no room for. */
  withheld: string[];
}

/** One model's work on one run. */
interface Dialogue extends Opening {
  active: ActiveRun;
  kind: 'diagnosis' | 'reply';
  model: Model;
  /** Writes the opening again, for the size of window that is now known. */
  reopen: () => Opening;
  questions: string[];
  round: number;
  callsAsked: number;
  shortfall: ModelAccount['shortfall'];
}

/**
 * Each part's share of the model's window. The rest is for the system prompt, and for the model's turns and their
 * results.
 */
const SHARES = { tools: 0.2, evidence: 0.3, history: 0.1, question: 0.1, results: 0.2 };
/** More than this rarely helps, however large the window, and is paid for again on every turn. */
const CAPS = { tools: 12_000, evidence: 3000, history: 4000, question: 8000, results: 6000 };
/** The plan and the closer look are rounds 1 and 2. */
const FIRST_ROUND = 3;
/** A model gets this long for its final answer, even if its time limit has passed. */
const LAST_TURN_MS = 20_000;

const tokensFor = (model: Model, part: keyof typeof SHARES): number =>
  Math.floor(Math.min(CAPS[part], promptTokensOf(model) * SHARES[part]));

/**
 * Providers cache the opening, so it is rewritten only when the window proves clearly smaller than it was written for.
 */
function promptOf(dialogue: Dialogue): Prompt {
  if (promptTokensOf(dialogue.model) < dialogue.room * 0.9) {
    const { messages, ...rest } = dialogue.reopen();
    dialogue.messages.splice(0, messages.length, ...messages);
    Object.assign(dialogue, rest);
  }
  return { messages: dialogue.messages, tools: dialogue.toolbox.definitions };
}

/**
 * Lets a model investigate further from the engine's findings, and checks its claims. A model that fails never fails
 * the run.
 */
@Injectable()
export class Inquiry {
  constructor(
    private readonly db: Database,
    private readonly llm: Llm,
    private readonly rpc: Rpc,
    private readonly turns: ModelTurns,
    private readonly tools: ModelTools,
  ) {}

  modelOf({ agent }: Pick<ActiveRun, 'agent'>): Promise<Model | null> {
    return this.llm.find(agent.workspaceId, 'chat', agent.modelId);
  }

  /** Null when no model is set up. */
  async diagnose(active: ActiveRun, tools: AvailableTool[]): Promise<ModelAccount | null> {
    const model = await this.modelOf(active);
    if (!model) return null;
    enter(active, 'replan', FIRST_ROUND);
    return this.conclude(await this.open(active, 'diagnosis', model, tools, () => diagnosisTask(active.language)));
  }

  /** The last of the messages is the question. */
  async reply(
    active: ActiveRun,
    model: Model,
    tools: AvailableTool[],
    messages: Pick<Message, 'role' | 'content'>[],
  ): Promise<ModelAccount> {
    const question = itemAt(messages, messages.length - 1);
    const task = (): string =>
      `${history(messages.slice(0, -1), tokensFor(model, 'history'))}\n\n${replyTask(cutToTokens(question.content, tokensFor(model, 'question')))}`;
    const questions = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
    return this.conclude({ ...(await this.open(active, 'reply', model, tools, task)), questions });
  }

  private async open(
    active: ActiveRun,
    kind: Dialogue['kind'],
    model: Model,
    tools: AvailableTool[],
    task: () => string,
  ): Promise<Dialogue> {
    const { agent } = active;
    const enabled = await this.db.prisma.experienceView.findMany({
      where: { workspaceId: agent.workspaceId, agentId: agent.id },
      orderBy: [{ sortOrder: 'asc' }, { id: 'asc' }],
    });
    const reopen = (): Opening => this.opening(active, model, tools, enabled, task());
    const round = kind === 'reply' ? 1 : FIRST_ROUND;
    return { ...reopen(), reopen, active, kind, model, questions: [], round, callsAsked: 0, shortfall: null };
  }

  private opening(
    { journal, agent, subject, analysis }: ActiveRun,
    model: Model,
    tools: AvailableTool[],
    enabled: { id: string; content: string }[],
    task: string,
  ): Opening {
    const instructions = cutToTokens(agent.instructions, guidanceTokensOf(model) >> 1);
    let room = guidanceTokensOf(model) - estimateTokens(instructions);
    const experiences = enabled.filter(({ content }) => (room -= estimateTokens(content)) >= 0);
    if (!journal.steps.some((step) => step.kind === 'model'))
      journal.commitSoon({ run: { experienceIds: experiences.map(({ id }) => id) } });

    // A resumed run must get the same opening as the first time, before the model had asked for anything.
    const asked = new Set(journal.steps.filter(({ origin }) => origin === 'model').map(({ id }) => id));
    const evidence = journal.evidence
      .filter(({ stepId }) => !asked.has(stepId ?? ''))
      .sort((a, b) => a.number - b.number);
    const messages: ChatMessage[] = [
      {
        role: 'system',
        content: systemPrompt(
          instructions,
          experiences.map(({ content }) => content),
        ),
      },
      { role: 'user', content: `${brief(subject, analysis, evidence, tokensFor(model, 'evidence'))}\n\n${task}` },
    ];
    const toolbox = toolboxOf(tools, tokensFor(model, 'tools'));
    return {
      room: promptTokensOf(model),
      toolbox,
      messages,
      withheld: [
        ...(toolbox.omitted ? [`tools (${toolbox.omitted} were not offered)`] : []),
        ...(instructions === agent.instructions ? [] : ['instructions (their end was left out)']),
      ],
    };
  }

  private async conclude(dialogue: Dialogue): Promise<ModelAccount> {
    let answer = await this.investigate(dialogue);
    let claims = await this.check(dialogue, answer);
    // A sentence of a reply that cites nothing, such as a greeting, is marked but is not worth a second call.
    const failed = claims.filter(
      ({ verification }, index) =>
        verification === 'unverified' && (dialogue.kind === 'diagnosis' || answer?.statements[index]?.cites.length),
    );
    if (failed.length) {
      dialogue.messages.push({ role: 'user', content: repairTask(failed) });
      const repaired = await this.askModel(dialogue, 'claim_repair');
      if (repaired?.statements.length || repaired?.foundNoCause) {
        answer = repaired;
        claims = await this.check(dialogue, repaired);
      }
    }
    if (!claims.length && !answer?.foundNoCause) dialogue.shortfall ??= { kind: 'nonsense', message: '' };
    if (dialogue.withheld.length) dialogue.shortfall ??= { kind: 'limit', message: dialogue.withheld.join(' and ') };
    const at = answer?.statements.findIndex(({ kind }) => kind === 'cause') ?? -1;
    const blames = answer?.statements[at]?.blames;
    const cause = blames === undefined ? null : { ...itemAt(claims, at), blames };
    return {
      shortfall: dialogue.shortfall,
      cause,
      foundNoCause: answer?.foundNoCause ?? false,
      claims: claims.filter((_, index) => index !== at),
    };
  }

  /** Calls the model repeatedly, until it answers without calling a tool or a limit is near. */
  private async investigate(dialogue: Dialogue): Promise<Answer | null> {
    const { active, model, messages } = dialogue;
    for (;;) {
      const { round } = dialogue;
      const allowance = allowanceFor(round, active.agent, active.journal.steps, dialogue.callsAsked);
      const limit = limitNear(
        allowance,
        active.agent,
        Math.min(promptTokensOf(model), estimateTokens([messages, dialogue.toolbox.definitions])),
      );
      if (limit) messages.push({ role: 'user', content: LAST_TURN });
      if (limit && dialogue.callsAsked) dialogue.shortfall = { kind: 'limit', message: limit };
      const answer = await this.askModel(dialogue, dialogue.kind === 'reply' ? 'conversation' : 'diagnosis');
      const turn = messages.at(-1);
      if (!answer || turn?.role !== 'assistant' || !turn.tool_calls) return answer;
      if (limit) {
        // A repair may follow, and providers refuse a tool call without a result. The turn itself stays, for its
        // reasoning.
        delete turn.tool_calls;
        return answer;
      }
      const calls = turn.tool_calls;
      // Providers refuse a history that holds arguments which are not JSON.
      turn.tool_calls = calls.map((call) =>
        call.function.arguments.trim() && argumentsOf(call)
          ? call
          : { ...call, function: { ...call.function, arguments: '{}' } },
      );
      messages.push(
        ...(await this.tools.answer(active, calls, {
          round,
          toolbox: dialogue.toolbox,
          questions: dialogue.questions,
          allowance: allowance.calls,
          tokens: tokensFor(model, 'results'),
        })),
      );
      dialogue.callsAsked += calls.length;
    }
  }

  /** One turn of the model's, added to the conversation. Null when the call failed. */
  private async askModel(
    dialogue: Dialogue,
    scene: 'diagnosis' | 'conversation' | 'claim_repair',
  ): Promise<Answer | null> {
    const { active, model, messages } = dialogue;
    const round = dialogue.round++;
    const { ms, tokens } = allowanceFor(round, active.agent, active.journal.steps, 0);
    if (tokens <= 0) return null;
    const timeoutMs = dialogue.callsAsked ? Math.max(ms, LAST_TURN_MS) : ms;
    const { result, error }: Turn = await this.turns.take(active, {
      model,
      prompt: () => promptOf(dialogue),
      round,
      scene,
      timeoutMs,
    });
    if (!result || 'code' in result) {
      dialogue.shortfall = { kind: result?.code === 'BUDGET_SPENT' ? 'budget' : 'failed', message: error ?? '' };
      return null;
    }
    messages.push({ ...result.message });
    const answer = readAnswer(textOf(result.message), dialogue.kind, result.cutShort);
    if (result.cutShort) dialogue.shortfall = { kind: 'limit', message: 'output tokens' };
    else if (answer.shortened) dialogue.shortfall = { kind: 'limit', message: 'the length of an answer' };
    this.keepHypotheses(active, answer);
    return answer;
  }

  private async check(
    { active: { journal, diagnostic, language, caller, signal } }: Dialogue,
    answer: Answer | null,
  ): Promise<CheckedClaim[]> {
    if (!answer?.statements.length) return [];
    await journal.flushed();
    return (
      await this.rpc.call(
        'checkStatements',
        { diagnosticId: diagnostic.id, language, statements: answer.statements },
        caller,
        { signal },
      )
    ).claims;
  }

  /** A hypothesis stays open unless it cites evidence from a call that answered, whatever the model says. */
  private keepHypotheses({ journal, diagnostic }: ActiveRun, answer: Answer): void {
    const before = diagnostic.hypotheses as Hypothesis[];
    const byText = new Map(before.map((item) => [item.text.toLowerCase(), item]));
    for (const { text, state, cites } of answer.hypotheses) {
      const evidenceIds = journal.evidence
        .filter(({ number, status }) => status === 'ok' && cites.includes(number))
        .map(({ id }) => id);
      byText.set(text.toLowerCase(), { text, state: evidenceIds.length ? state : 'open', evidenceIds });
    }
    const hypotheses = [...byText.values()].slice(-20);
    if (!answer.hypotheses.length) return;
    diagnostic.hypotheses = hypotheses;
    journal.commitSoon({
      diagnostic: { hypotheses },
      events: [{ type: 'hypotheses', channel: 'analysis', hypotheses }],
    });
  }
}
