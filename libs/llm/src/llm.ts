import { Injectable } from '@nestjs/common';
import type OpenAI from 'openai';
import { InquestError, type Credentials, type ModelKind, type Usage } from '@inquest/contracts';
import { Database, type Model } from '@inquest/db';
import { Egress, following, secretsOf } from '@inquest/egress';
import { distinctive, redact } from '@inquest/redaction';
import { Log, SecretBox } from '@inquest/runtime';
import { callFailure, clientFor } from './endpoint';
import { UsageLog, type Purpose, type Tokens } from './usage-log';
import type { AssistantMessage, Prompt } from './messages';
import { withCallsFromWords } from './prompted-tools';
import { quirkIn, saysTooLong, windowIn } from './refusals';
import { callsTools, requestBody, streams } from './request';
import { statedWindow, type Server } from './stated-window';
import { asChunk, StreamedReply, type Chunk, type Completion } from './stream';
import { estimateTokens } from './tokens';
import { afterOverflow, afterUsage, outputTokensOf, promptTokensOf, ratioOf, type Learnt } from './window';

export interface CallOptions extends Purpose {
  signal?: AbortSignal;
  /** The model's own limit applies too. */
  timeoutMs?: number;
}

export interface ChatReply {
  message: AssistantMessage;
  usage: Usage;
  /** The reply stopped at the limit on output. */
  cutShort: boolean;
}

type ChatOptions = CallOptions & { onText?: (text: string) => void };

/** One call. Either the endpoint refused the prompt as too long, or it replied. */
type Attempt =
  { refusal: InquestError; stated: number | null } | { reply: ChatReply; reported: number | null; fromOllama: boolean };

/** Each retry is at least three tenths smaller than the prompt before it. */
const SMALLER_RETRIES = 3;
/** No prompt of Inquest's is longer than this in practice, and a slow machine takes minutes to read more. */
const LONGEST_PROBE = 32_768;
/** Ollama's smallest default window. */
const NEVER_CUT = 2048;
/** No reply within a model's limit on output is this long, so an endpoint that sends more is broken. */
const MAX_REPLY_CHARACTERS = 2 ** 20;
/** Almost every embedding model reads at least this many characters. */
const SHORTEST_CUT = 200;
const NOTHING: Tokens = { inputTokens: 0, outputTokens: 0, estimated: false };

/**
 * The one way to call a model. A call that fails throws `LLM_CALL_FAILED`, `LLM_TIMEOUT` or `BUDGET_SPENT`, or the reason
 * of the caller's own signal.
 */
@Injectable()
export class Llm {
  private readonly usageLog: UsageLog;

  constructor(
    private readonly db: Database,
    private readonly egress: Egress,
    private readonly box: SecretBox,
    log: Log,
  ) {
    this.usageLog = new UsageLog(db, log);
  }

  /** The model with that id or, when there is none, the workspace's default. */
  async find(workspaceId: string, kind: ModelKind, id?: string | null): Promise<Model | null> {
    const OR = [{ isDefault: true }, ...(id ? [{ id }] : [])];
    const models = await this.db.prisma.model.findMany({ where: { workspaceId, kind, OR } });
    return models.find((model) => model.id === id) ?? models[0] ?? null;
  }

  /** Every workspace's default, for work that none of them asked for. */
  defaults(kind: ModelKind): Promise<Model[]> {
    return this.db.acrossWorkspaces.model.findMany({ where: { kind, isDefault: true } });
  }

  /** A prompt that is given as a function is made again if it proves too long. `promptTokensOf(model)` is then less. */
  async chat(model: Model, prompt: Prompt | (() => Prompt), options: ChatOptions): Promise<ChatReply> {
    const make = typeof prompt === 'function' ? prompt : () => prompt;
    for (let retries = SMALLER_RETRIES; ; retries--) {
      const given = make();
      const counted = estimateTokens(given);
      const asked = outputTokensOf(model);
      const attempt = await this.attempt(model, given, options);
      const overflow = 'refusal' in attempt ? attempt : await this.silentOverflow(model, counted, attempt);
      if ('reply' in overflow) {
        await this.learn(model, afterUsage(model, counted, overflow.reported ?? 0));
        return overflow.reply;
      }
      await this.learn(model, afterOverflow(model, counted, overflow.stated));
      const isSmaller = estimateTokens(make()) < counted || ('refusal' in attempt && outputTokensOf(model) < asked);
      if (!retries || !isSmaller) throw overflow.refusal;
    }
  }

  /** Makes a small call, and then finds the window that the model's server gives it. Null if nothing shows that. */
  async test(model: Model, prompt: Prompt, options: CallOptions): Promise<number | null> {
    const attempt = await this.attempt(model, prompt, options);
    // The tokens that are reserved for the reply may alone exceed the window.
    if ('refusal' in attempt) {
      await this.learn(model, afterOverflow(model, promptTokensOf(model), attempt.stated));
      await this.chat(model, prompt, options);
      return model.foundContextTokens;
    }
    const stated = await this.statedWindow(model, attempt.fromOllama ? ['ollama'] : ['vllm', 'llamaCpp']);
    const found = stated ?? (attempt.fromOllama ? await this.probeWindow(model, options) : null);
    // A window that was only guessed from a refusal is forgotten, because the server may have been reconfigured.
    await this.learn(model, { foundContextTokens: found });
    return found;
  }

  /** Ollama cuts a single long message to its window, and then reports how much it read. */
  private async probeWindow(model: Model, options: CallOptions): Promise<number | null> {
    const words = Math.min(model.contextTokens, LONGEST_PROBE);
    const prompt: Prompt = { messages: [{ role: 'user', content: 'the '.repeat(words) }] };
    const attempt = await this.attempt({ ...model, maxOutputTokens: 1 }, prompt, options).catch(() => null);
    if (!attempt || 'refusal' in attempt) return attempt?.stated ?? null;
    return attempt.reported && attempt.reported < words * 0.95 ? attempt.reported : null;
  }

  /**
   * Ollama answers a prompt that is too long by silently dropping its oldest messages. Such an answer is thrown away.
   */
  private async silentOverflow(
    model: Model,
    counted: number,
    attempt: Extract<Attempt, { reply: unknown }>,
  ): Promise<Attempt> {
    if (!attempt.fromOllama) return attempt;
    const stated = await this.statedWindow(model, ['ollama']);
    // If the server does not state its window, only a token count far below Inquest's own shows that something was
    // dropped.
    const wasCut = stated
      ? counted * ratioOf(model) > stated
      : counted > NEVER_CUT && (attempt.reported || counted) < counted / 2;
    if (!wasCut) {
      if (stated) await this.learn(model, { foundContextTokens: stated });
      return attempt;
    }
    const message = `The model ${model.name} read only part of its prompt. Give it a larger context on its server.`;
    return { refusal: new InquestError('LLM_CALL_FAILED', message), stated };
  }

  private statedWindow(model: Model, servers: Server[]): Promise<number | null> {
    return statedWindow(model, this.credentialsOf(model), this.egress, servers);
  }

  /** Also updates the given model object, so that the rest of its run uses what was learnt. */
  private async learn(model: Model, learnt: Partial<Learnt>): Promise<void> {
    if (Object.entries(learnt).every(([field, value]) => model[field as keyof Learnt] === value)) return;
    Object.assign(model, learnt);
    const { workspaceId, id, baseUrl } = model;
    await this.db.prisma.model.updateMany({ where: { workspaceId, id, baseUrl, model: model.model }, data: learnt });
  }

  private async attempt(model: Model, given: Prompt, options: ChatOptions): Promise<Attempt> {
    // Local servers are given a key such as `ollama` or `EMPTY`.
    const secrets = distinctive(secretsOf(this.credentialsOf(model)));
    const prompt = {
      ...given,
      messages: given.messages.map((message) => ({ ...message, content: redact(message.content, secrets) })),
    };
    // A token takes at least a byte, so the size in bytes is an upper bound.
    const most = {
      inputTokens: Buffer.byteLength(JSON.stringify(requestBody(model, prompt))),
      outputTokens: outputTokensOf(model),
      estimated: true,
    };
    const reply = new StreamedReply();
    let accepted = false;
    const used = (): Tokens => {
      const { prompt_tokens: inputTokens, completion_tokens: written, total_tokens: total } = reply.usage ?? {};
      if (isCount(inputTokens) && isCount(written)) {
        // Gemini bills thinking as output, but counts it only in the total.
        const outputTokens = Math.max(written, isCount(total) ? total - inputTokens : 0);
        return { inputTokens, outputTokens, estimated: false };
      }
      // Usage comes last, so an interrupted stream has none, though it is billed.
      return accepted
        ? { inputTokens: estimateTokens(prompt), outputTokens: estimateTokens(reply.message), estimated: true }
        : NOTHING;
    };
    let tooLong: { stated: number | null } | undefined;
    const call = this.metered(model, options, most, used, async (client, signal) => {
      const chunks = await this.openStream(client, model, prompt, signal).catch((error: unknown) => {
        if (saysTooLong(error)) tooLong = { stated: windowIn(error) };
        throw error;
      });
      accepted = true;
      for await (const chunk of chunks) {
        const text = reply.add(chunk);
        if (reply.size > MAX_REPLY_CHARACTERS) throw new Error('its reply did not end.');
        if (text) options.onText?.(text);
      }
      // The SDK ends an aborted stream as if it were whole.
      signal.throwIfAborted();
      reply.end();
    });
    const usage = await call.catch((error: unknown) => {
      if (tooLong && error instanceof InquestError) return { ...tooLong, refusal: error };
      throw error;
    });
    if ('refusal' in usage) return usage;
    const message = { ...reply.message, content: redact(reply.message.content, secrets) };
    const prompted = prompt.tools?.length && !callsTools(model);
    return {
      reply: {
        message: prompted ? withCallsFromWords(message, prompt.messages.length) : message,
        usage,
        cutShort: reply.cutShort,
      },
      reported: used().estimated ? null : usage.inputTokens,
      fromOllama: reply.fromOllama,
    };
  }

  /** One vector for each text, in order. */
  async embed(model: Model, texts: string[], options: CallOptions): Promise<number[][]> {
    const input = texts.map((text) => redact(text));
    let vectors: number[][] = [];
    let tokens = NOTHING;
    const most = { inputTokens: Buffer.byteLength(input.join(' ')), outputTokens: 0, estimated: true };
    await this.metered(
      model,
      options,
      most,
      () => tokens,
      async (client, signal) => {
        const { data, usage } = await embedFitted(client, model, input, signal);
        const counted = isCount(usage?.prompt_tokens);
        tokens = {
          inputTokens: counted ? usage.prompt_tokens : estimateTokens(input),
          outputTokens: 0,
          estimated: !counted,
        };
        vectors = Array.isArray(data)
          ? data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding)
          : [];
        const whole =
          vectors.length === input.length &&
          vectors.every((vector) => Array.isArray(vector) && vector.length > 0 && vector.every(Number.isFinite));
        if (!whole) throw new Error('it did not send one vector for each text.');
      },
    );
    return vectors;
  }

  private credentialsOf({ sealedCredentials }: Model): Credentials {
    return sealedCredentials ? this.box.open<Credentials>(sealedCredentials) : {};
  }

  private async metered(
    model: Model,
    options: CallOptions,
    most: Tokens,
    used: () => Tokens,
    call: (client: OpenAI, signal: AbortSignal) => Promise<void>,
  ): Promise<Usage> {
    const credentials = this.credentialsOf(model);
    const settle = await this.usageLog.open(model, options, most);
    const timeoutMs = Math.max(1, Math.round(Math.min(options.timeoutMs ?? Infinity, model.timeoutSeconds * 1000)));
    const timeout = new AbortController();
    const timer = setTimeout(
      () =>
        timeout.abort(
          new InquestError(
            'LLM_TIMEOUT',
            `The model ${model.name} did not answer within ${Math.ceil(timeoutMs / 1000)} s.`,
          ),
        ),
      timeoutMs,
    );
    const { signal, release } = following(timeout.signal, options.signal);
    try {
      const client = await clientFor(model, credentials, this.egress);
      // The SDK ignores the abort signal while it waits for a `Retry-After`.
      await Promise.race([call(client, signal), new Promise((_, reject) => signal.addEventListener('abort', reject))]);
    } catch (error) {
      const failure = callFailure(timeout.signal.reason ?? error, model, credentials);
      await settle(used(), options.signal?.aborted ? 'The call was stopped.' : failure.message);
      throw options.signal?.aborted ? options.signal.reason : failure;
    } finally {
      clearTimeout(timer);
      // Ends a request that was left unread.
      timeout.abort();
      release();
    }
    return settle(used());
  }

  /** Learns from a refusal that names a known difference between endpoints, and asks again. */
  private async openStream(
    client: OpenAI,
    model: Model,
    prompt: Prompt,
    signal: AbortSignal,
  ): Promise<AsyncIterable<Chunk> | Chunk[]> {
    try {
      const body = requestBody(model, prompt) as unknown as OpenAI.ChatCompletionCreateParamsStreaming;
      const answer: unknown = await client.chat.completions.create(body, { signal });
      return streams(model) ? (answer as AsyncIterable<Chunk>) : [asChunk(answer as Completion)];
    } catch (error) {
      const quirk = quirkIn(error, model.quirks);
      if (!quirk) throw error;
      model.quirks = [...model.quirks, quirk];
      const { workspaceId, id, baseUrl, quirks } = model;
      await this.db.prisma.model.updateMany({
        where: { workspaceId, id, baseUrl, model: model.model },
        // This quirk is not stored, because it comes from one tool's schema, and the next run may not have that tool.
        data: { quirks: quirks.filter((each) => each !== 'odd_schema') },
      });
      return this.openStream(client, model, prompt, signal);
    }
  }
}

/** llama.cpp and vLLM refuse a text that is longer than their model reads, where Ollama embeds its start. */
async function embedFitted(
  client: OpenAI,
  model: Model,
  input: string[],
  signal: AbortSignal,
): Promise<OpenAI.CreateEmbeddingResponse> {
  try {
    const body = { ...(model.extraBody as object), model: model.model, input, encoding_format: 'float' } as const;
    return await client.embeddings.create(body, { signal });
  } catch (error) {
    const half = Math.max(...input.map(({ length }) => length)) >> 1;
    if (!saysTooLong(error) || half < SHORTEST_CUT) throw error;
    return embedFitted(
      client,
      model,
      input.map((text) => text.slice(0, half).toWellFormed()),
      signal,
    );
  }
}

const isCount = (value: unknown): value is number =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) < 2 ** 30;
