import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import {
  countTokens,
  errorBody,
  promptTokens,
  readByOllama,
  refusalOf,
  THOUGHT,
  type ModelRequest,
  type Provider,
} from './model-rules';

export interface Turn {
  text?: string;
  /** `arguments` as a string is sent as it is, JSON or not. */
  calls?: { name: string; arguments?: object | string }[];
  /** Answers with this error instead. */
  status?: number;
  headers?: Record<string, string>;
  finishReason?: string;
  /** The stream stays open after the text, until this resolves. If it resolves to `drop`, the connection is cut. */
  hold?: Promise<unknown>;
  /** Keeps sending spaces while it is held. Deltas are not stored, so a viewer who joins late sees only these. */
  trickle?: boolean;
}

export type Script = (request: ModelRequest) => Turn | string | Promise<Turn | string>;

export interface ScriptedModelOptions {
  provider?: Provider;
  apiKey?: string;
  contextTokens?: number;
  /** By default, texts that share words get similar vectors. */
  embed?: (text: string) => number[];
}

const pieces = (text: string): string[] => text.match(/[^]{1,9}/gu) ?? [];

/** What servers say of the window that they give the model `m`. */
const statedWindows = (tokens: number): Record<string, object> => ({
  'ollama /api/ps': { models: [{ name: 'm:latest', context_length: tokens }] },
  'old-ollama /api/ps': { models: [{ name: 'm:latest' }] },
  'vllm /v1/models': { data: [{ id: 'm', max_model_len: tokens }] },
  'llama.cpp /props': { default_generation_settings: { n_ctx: tokens } },
});

function bagOfWords(text: string): number[] {
  const words = text.toLowerCase().match(/\p{Script=Han}|\w+/gu) ?? [];
  const slots = words.map((word) => createHash('md5').update(word).digest().readUInt8(0) % 64);
  const vector = Array.from({ length: 64 }, (_, slot) => 0.01 + slots.filter((each) => each === slot).length);
  return vector;
}

function completionOf(request: ModelRequest, { text = '', calls = [] }: Turn): object {
  const toolCalls = calls.map(({ name, arguments: given = {} }, index) => ({
    id: `call_${request.messages.length}_${index}`,
    type: 'function',
    function: { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) },
  }));
  const message = { role: 'assistant', content: text || null, ...(calls.length > 0 && { tool_calls: toolCalls }) };
  return {
    choices: [{ index: 0, message, finish_reason: calls.length ? 'tool_calls' : 'stop' }],
    usage: { prompt_tokens: promptTokens(request), completion_tokens: countTokens([text, calls]) },
  };
}

/** An OpenAI-compatible server that says what a test tells it to, and refuses what the provider that it plays refuses. */
export class ScriptedModel {
  /** Every chat request, refused ones too. */
  readonly requests: ModelRequest[] = [];
  readonly refusals: string[] = [];
  readonly embedded: string[] = [];
  /** How many replies the caller hung up on. */
  aborted = 0;
  /** Set it to make every request fail with this status. */
  outage: number | null = null;
  baseUrl = '';
  private readonly server = createServer(
    (request, response) => void this.answer(request, response).catch((error: Error) => response.destroy(error)),
  );

  constructor(
    public script: Script,
    public options: ScriptedModelOptions,
  ) {}

  async listen(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    const path = this.options.provider === 'azure' ? '/openai/deployments/scripted?api-version=2024-10-21' : '/v1';
    this.baseUrl = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${path}`;
    return this;
  }

  /** Plays these turns in order, repeating the last, and forgets earlier requests. */
  play(...turns: (Turn | string | Script)[]): void {
    this.requests.length = this.refusals.length = 0;
    this.script = (request) => {
      const turn = turns.length > 1 ? turns.shift() : turns[0];
      if (turn === undefined) throw new Error('The model was given no turn to play.');
      return typeof turn === 'function' ? turn(request) : turn;
    };
  }

  async stop(): Promise<void> {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { provider = 'openai', apiKey, contextTokens = 128_000, embed = bagOfWords } = this.options;
    const url = new URL(request.url ?? '/', this.baseUrl);
    const send = (status: number, value: unknown, headers = {}): void =>
      void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    const refuse = (status: number, message: string, headers = {}): void => {
      this.refusals.push(message);
      send(status, errorBody(provider, status, message), {
        'retry-after-ms': '1',
        ...headers,
      });
    };
    if (request.method === 'GET') {
      const stated = statedWindows(contextTokens)[`${provider} ${url.pathname}`];
      return send(stated ? 200 : 404, stated ?? {});
    }
    const body = (await json(request)) as ModelRequest & { input: string[] };
    const key =
      provider === 'azure' ? request.headers['api-key'] : request.headers.authorization?.replace('Bearer ', '');
    if (this.outage) return refuse(this.outage, 'The server is overloaded.');
    if (apiKey && key !== apiKey) return refuse(401, `Incorrect API key provided: ${String(key)}`);
    if (provider === 'azure' && !url.searchParams.has('api-version')) return refuse(404, 'Resource not found');
    if (url.pathname.endsWith('/embeddings')) {
      if (body.input.some((text) => countTokens(text) > contextTokens))
        return refuse(provider === 'llama.cpp' ? 500 : 400, 'input is too large to process.');
      this.embedded.push(...body.input);
      return send(200, {
        data: body.input.map((text, index) => ({ index, embedding: embed(text) })),
        usage: { prompt_tokens: countTokens(body.input) },
      });
    }
    if (url.pathname !== `${new URL(this.baseUrl).pathname}/chat/completions`) return refuse(404, 'Not found');
    this.requests.push(body);
    if (provider === 'llama.cpp-no-jinja' && body.tools) return refuse(500, 'tools param requires --jinja flag');
    const refusal = refusalOf(provider, body, contextTokens);
    if (refusal) return refuse(400, refusal);
    response.on('close', () => (this.aborted += Number(!response.writableEnded)));
    const read = provider.endsWith('ollama') ? readByOllama(body, contextTokens) : body;
    const scripted = await this.script(read);
    const turn = typeof scripted === 'string' ? { text: scripted } : scripted;
    if (turn.status) return refuse(turn.status, turn.text ?? 'Scripted failure', turn.headers);
    return body.stream ? this.stream(response, read, turn) : send(200, completionOf(read, turn));
  }

  private async stream(
    response: ServerResponse,
    request: ModelRequest,
    { text = '', calls = [], hold, trickle, finishReason }: Turn,
  ): Promise<void> {
    const { provider } = this.options;
    const fingerprint = provider?.endsWith('ollama') && { system_fingerprint: 'fp_ollama' };
    const write = (chunk: object): boolean =>
      response.write(`data: ${JSON.stringify({ object: 'chat.completion.chunk', ...fingerprint, ...chunk })}\n\n`);
    const say = (delta: object, reason: string | null = null): boolean =>
      write({ choices: [{ index: 0, delta, finish_reason: reason }] });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    say({
      role: 'assistant',
      content: null,
      ...(provider === 'deepseek' && { reasoning_content: THOUGHT.text }),
      ...(provider === 'ollama' && { reasoning: THOUGHT.text }),
    });
    if (provider === 'openrouter')
      for (const part of [...pieces(THOUGHT.text).map((piece) => ({ text: piece })), { signature: THOUGHT.signature }])
        say({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...part }] });
    for (const content of pieces(text)) say({ content });
    const trickling = trickle ? setInterval(() => say({ content: ' ' }), 100).unref() : undefined;
    const ending = await hold;
    clearInterval(trickling);
    if (ending === 'drop') return void response.destroy();
    calls.forEach(({ name, arguments: given = {} }, index) => {
      const id = `call_${this.requests.length}_${index}`;
      const args = typeof given === 'string' ? given : JSON.stringify(given);
      if (provider === 'gemini') {
        const signature = index === 0 && { extra_content: { google: { thought_signature: THOUGHT.signature } } };
        return void say({ tool_calls: [{ id, type: 'function', function: { name, arguments: args }, ...signature }] });
      }
      say({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] });
      for (const piece of pieces(args)) say({ tool_calls: [{ index, function: { arguments: piece } }] });
    });
    say({}, finishReason ?? (calls.length && provider !== 'gemini' ? 'tool_calls' : 'stop'));
    if (request.stream_options?.include_usage)
      write({
        choices: [],
        usage: { prompt_tokens: promptTokens(request), completion_tokens: countTokens([text, calls]) },
      });
    response.end('data: [DONE]\n\n');
  }
}

export function startScriptedModel(
  script: Script = () => 'OK',
  options: ScriptedModelOptions = {},
): Promise<ScriptedModel> {
  return new ScriptedModel(script, options).listen();
}
