import { Injectable } from '@nestjs/common';
import { InquestError, type ErrorCode, type Scene } from '@inquest/contracts';
import type { Model } from '@inquest/db';
import { Llm, promptTokensOf, type AssistantMessage, type ChatReply, type Prompt } from '@inquest/llm';
import { redact, streamRedactor } from '@inquest/redaction';
import { runStep, type Done } from '../steps/steps';
import { EventLog } from '../journal/event-log';
import type { ActiveRun } from '../steps/active-run';
import { fitted } from './thread';

export type Turn = Done<{ message: AssistantMessage; cutShort: boolean } | { code: ErrorCode }>;

export interface TurnRequest {
  model: Model;
  /** This is called again if the model's window turns out to be smaller than expected. */
  prompt: () => Prompt;
  round: number;
  scene: Scene;
  timeoutMs: number;
}

/** Text is passed on in batches this far apart, not token by token. */
const DELTA_MS = 50;

/** The text is redacted already. Signatures must go back exactly as they came, so they are left alone. */
function withoutSecrets({ message, cutShort }: Omit<ChatReply, 'usage'>): Omit<ChatReply, 'usage'> {
  const { reasoning, reasoning_content: thinking, tool_calls: calls } = message;
  const safeCalls = calls?.map((call) => ({
    ...call,
    function: { ...call.function, arguments: redact(call.function.arguments) },
  }));
  return {
    cutShort,
    message: {
      ...message,
      reasoning: reasoning && redact(reasoning),
      reasoning_content: thinking && redact(thinking),
      tool_calls: safeCalls,
    },
  };
}

@Injectable()
export class ModelTurns {
  constructor(
    private readonly llm: Llm,
    private readonly events: EventLog,
  ) {}

  /** Makes one model call, as a step. Its reply is stored, so a resumed run does not pay for it twice. */
  take(
    { journal, run, diagnostic, signal }: ActiveRun,
    { model, prompt, round, scene, timeoutMs }: TurnRequest,
  ): Promise<Turn> {
    const request = {
      kind: 'model',
      origin: 'model',
      round,
      tool: scene,
      connectionName: model.name,
      arguments: { round },
    } as const;
    return runStep<NonNullable<Turn['result']>>(journal, request, async () => {
      let unsent = '';
      let timer = undefined as NodeJS.Timeout | undefined;
      const send = (): void => {
        const event = {
          type: 'delta',
          channel: 'message',
          runId: run.id,
          time: new Date().toISOString(),
          text: unsent,
        } as const;
        if (unsent && !signal.aborted)
          this.events.publish({ diagnosticId: diagnostic.id, events: [{ sequence: null, event }] });
        clearTimeout(timer);
        unsent = '';
        timer = undefined;
      };
      const redacted = streamRedactor();
      const onText = (text: string): void => {
        unsent += redacted(text);
        timer ??= setTimeout(send, DELTA_MS);
      };
      const purpose = { scene, userId: run.userId, agentId: run.agentId, diagnosticId: diagnostic.id };
      try {
        const options = { ...purpose, signal, timeoutMs, ...(scene === 'conversation' && { onText }) };
        const { usage, ...result } = await this.llm.chat(model, () => fitted(prompt(), promptTokensOf(model)), options);
        return { status: 'ok', result: withoutSecrets(result), usage, evidence: [] };
      } catch (error) {
        if (!(error instanceof InquestError)) throw error;
        return { status: 'failed', error: error.message, result: { code: error.code }, evidence: [] };
      } finally {
        send();
      }
    });
  }
}
