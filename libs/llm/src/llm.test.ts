import 'reflect-metadata';
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { Database, migrate } from '@inquest/db';
import { Egress } from '@inquest/egress';
import { SecretBox } from '@inquest/runtime';
import { eventually, serveLocally, startScriptedModel, TestStores } from '@inquest/testing';
import { Accounts, Catalogue, cutToTokens, estimateTokens, Llm, promptTokensOf, textOf } from '.';
import { StreamedReply } from './stream';

const log = { warn() {}, error: jest.fn() };
const purpose = { scene: 'diagnosis', userId: 'user', agentId: 'agent' };
const hello = { messages: [{ role: 'user', content: 'Hello' }] };
const servers = [];
let stores, db, llm, catalogue, accounts;

beforeAll(async () => {
  stores = await TestStores.create();
  await migrate(stores.env.DATABASE_URL);
  db = new Database({ env: { ...stores.env, INQUEST_DB_CONNECTIONS: 8 } }, log);
  const [egress, box] = [new Egress({ allowedRanges: async () => [] }), new SecretBox('k'.repeat(32))];
  [llm, catalogue, accounts] = [new Llm(db, egress, box, log), new Catalogue(db, egress, box), new Accounts(db)];
});
afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  await db.close();
  await stores.drop();
});

async function setUp(options = {}, settings = {}) {
  const server = await startScriptedModel(undefined, { apiKey: 'right-key-0123456789', ...options });
  const caller = { workspaceId: `w${servers.push(server)}`, operator: true };
  const model = await catalogue.add(caller, {
    kind: 'chat',
    name: 'Test',
    model: 'm',
    baseUrl: server.baseUrl,
    apiKey: 'right-key-0123456789',
    inputPrice: 2,
    outputPrice: 10,
    ...settings,
  });
  return { server, model, caller, calls: async () => (await accounts.calls(caller.workspaceId, { limit: 100 })).items };
}

it.each([
  'openai',
  'openai-reasoning',
  'azure',
  'deepseek',
  'gemini',
  'qwen',
  'ollama',
  'no-streaming',
  'vllm',
  'openrouter',
  'llama.cpp',
  'llama.cpp-no-jinja',
])('holds a conversation with parallel tool calls with %s', async (provider) => {
  const { server, model, caller } = await setUp({ provider });
  const calls = [{ name: 'query', arguments: { query: 'up{job="api"} == 0' } }, { name: 'targets' }];
  server.play(
    (request) => (request.tools ? { calls } : `CALL query ${JSON.stringify(calls[0].arguments)}\nCALL targets`),
    'One target is down.',
  );
  const tools = calls.map(({ name }) => ({ name, description: name, parameters: { type: 'object' } }));
  const { message } = await llm.chat(model, { ...hello, tools }, purpose);
  expect(message.tool_calls.map((call) => [call.function.name, JSON.parse(call.function.arguments)])).toEqual([
    ['query', calls[0].arguments],
    ['targets', {}],
  ]);

  const results = message.tool_calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: 'result' }));
  expect(Boolean(server.requests.at(-1).tools)).toBe(!/vllm|reasoning|jinja/.test(provider));
  server.refusals.length = 0;
  const reply = await llm.chat(
    await llm.find(caller.workspaceId, 'chat'),
    { messages: [...hello.messages, message, ...results], tools },
    purpose,
  );
  expect([textOf(reply.message), server.refusals]).toEqual(['One target is down.', []]);
});

it("describes tools in words when one's schema is refused, but not for good", async () => {
  const { server, model, caller } = await setUp({ provider: 'llama.cpp' });
  server.play('CALL find {"id":"7"}');
  const tools = [{ name: 'find', description: '', parameters: { properties: { id: { pattern: '[0-9]+' } } } }];
  expect((await llm.chat(model, { ...hello, tools }, purpose)).message.tool_calls).toHaveLength(1);
  expect((await llm.find(caller.workspaceId, 'chat')).quirks).toEqual([]);
});

it.each(['gemini', 'vllm', 'openrouter'])(
  'says why %s refused a long prompt, and learns nothing from it',
  async (provider) => {
    const { model } = await setUp({ provider, contextTokens: 10 });
    await expect(llm.chat(model, hello, purpose)).rejects.toThrow(/answered 400 .*maximum context length/);
    expect(model.quirks).toEqual([]);
  },
);

it('sends no half of a character', async () => {
  const { model } = await setUp();
  const messages = [{ role: 'user', content: '😀'.slice(0, 1) }];
  expect((await llm.chat(model, { messages }, purpose)).message.content).toBe('OK');
});

it('records each call with its purpose, tokens and cost, a failed one too', async () => {
  const { server, model, calls } = await setUp({ provider: 'gemini' });
  server.play('Hi', { status: 400, text: 'Unknown model' });
  const { usage } = await llm.chat(model, hello, purpose);
  await expect(llm.chat(model, hello, purpose)).rejects.toMatchObject({
    code: 'LLM_CALL_FAILED',
    message: 'The model Test answered 400 Unknown model',
  });
  expect(usage.cost).toBeCloseTo((usage.inputTokens * 2 + usage.outputTokens * 10) / 1e6, 12);
  expect(await calls()).toMatchObject([
    { ...purpose, status: 'failed', cost: 0 },
    { ...purpose, ...usage, status: 'ok', estimated: false },
  ]);
  expect(await accounts.summary(model.workspaceId, {})).toMatchObject({
    total: { ...usage, calls: 2, failed: 1 },
    byModel: [{ name: 'Test', calls: 2 }],
    byScene: [{ key: 'diagnosis' }],
  });
});

it('retries an overloaded endpoint', async () => {
  const { server, model } = await setUp();
  server.play({ status: 429 }, { status: 503 }, 'Hi');
  expect((await llm.chat(model, hello, purpose)).message.content).toBe('Hi');
});

it('hangs up on a slow model, and bills what it had sent', async () => {
  const { server, model, calls } = await setUp();
  server.play({ text: 'Half a', hold: new Promise(() => {}) });
  await expect(llm.chat(model, hello, { ...purpose, timeoutMs: 4000 })).rejects.toMatchObject({ code: 'LLM_TIMEOUT' });
  await eventually(() => server.aborted === 1);
  expect(await calls()).toMatchObject([{ status: 'failed', estimated: true }]);
});

it('does not take a stream that broke off for a reply', async () => {
  const { server, model } = await setUp();
  server.play({ text: 'The cause is not', hold: Promise.resolve('drop') });
  await expect(llm.chat(model, hello, purpose)).rejects.toMatchObject({ code: 'LLM_CALL_FAILED' });
});

it('keeps secrets out of prompts, and its key out of errors', async () => {
  const { server, model, caller } = await setUp();
  await llm.chat(
    model,
    { messages: [{ role: 'user', content: 'dsn is postgres://app:hunter2hunter2@db/x' }] },
    purpose,
  );
  expect(JSON.stringify(server.requests)).not.toContain('hunter2');
  const rekeyed = await catalogue.change(caller, { id: model.id, apiKey: 'wrongwrongwrong' });
  await expect(llm.chat(rekeyed, hello, purpose)).rejects.toThrow(/^(?!.*wrongwrong).*401/);
});

it('drops the stored key when the address changes, and refuses a private address from anyone but an operator', async () => {
  const { model, caller, server } = await setUp();
  const baseUrl = `${server.baseUrl}/elsewhere`;
  await expect(catalogue.change({ ...caller, operator: false }, { id: model.id, baseUrl })).rejects.toMatchObject({
    code: 'ADDRESS_REFUSED',
  });
  expect(catalogue.describe(await catalogue.change(caller, { id: model.id, baseUrl })).credentialKinds).toEqual([]);
});

it('holds the budget under calls that are all in flight at once', async () => {
  const { server, model } = await setUp({}, { maxOutputTokens: 1000, inputPrice: 0, outputPrice: 1000 });
  await accounts.setBudget(model.workspaceId, { cost: 3, tokens: null });
  let [release, refused] = [null, 0];
  server.play({ text: 'x'.repeat(3400), hold: new Promise((resolve) => (release = resolve)) });
  const all = Promise.all(
    Array.from({ length: 20 }, () =>
      llm.chat(model, hello, purpose).catch(({ code }) => (refused += Number(code === 'BUDGET_SPENT'))),
    ),
  );
  await eventually(() => refused + server.requests.length === 20);
  release();
  await all;
  const { cost } = (await accounts.summary(model.workspaceId, {})).spentThisMonth;
  expect([refused, cost > 2.9 && cost <= 3]).toEqual([17, true]);
  await expect(llm.chat(model, hello, purpose)).rejects.toMatchObject({ code: 'BUDGET_SPENT' });
});

it('returns the reply even when it cannot be recorded', async () => {
  const { model } = await setUp();
  await stores.sql("ALTER TABLE model_usage ADD CHECK (scene <> 'conversation')");
  expect((await llm.chat(model, hello, { scene: 'conversation' })).message.content).toBe('OK');
  expect(log.error).toHaveBeenCalledWith(
    expect.objectContaining({ scene: 'conversation' }),
    'Cannot record a model call',
  );
});

it('embeds texts in order', async () => {
  const { model } = await setUp({ embed: (text) => [text.length, 1] }, { kind: 'embedding' });
  expect(await llm.embed(model, ['a', 'abc'], { scene: 'embedding' })).toEqual([
    [1, 1],
    [3, 1],
  ]);
});

it('embeds the start of a text that is longer than the model reads', async () => {
  const options = { provider: 'llama.cpp', contextTokens: 512, embed: (text) => [text.length] };
  const { model } = await setUp(options, { kind: 'embedding' });
  expect(await llm.embed(model, ['告'.repeat(1500), 'abc'], { scene: 'embedding' })).toEqual([[375], [3]]);
});

it('joins interleaved fragments of tool calls, however they are cut', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(2), fc.string())), (fragments) => {
      const reply = new StreamedReply();
      const say = (call) => reply.add({ choices: [{ delta: { tool_calls: [call] } }] });
      [0, 1, 2].forEach((index) => say({ index, id: `id${index}`, function: { name: `tool${index}` } }));
      fragments.forEach(([index, text]) => say({ index, function: { arguments: text } }));
      const expected = [0, 1, 2].map((at) => ({
        name: `tool${at}`,
        arguments: fragments.map(([index, text]) => (index === at ? text : '')).join(''),
      }));
      expect(reply.message.tool_calls.map((call) => call.function)).toEqual(expected);
    }),
    { seed: 5 },
  );
});

const UUIDS = Array.from({ length: 3000 }, (_, index) => createHash('md5').update(String(index)).digest('hex')).join(
  '-',
);
const PROSE = 'The incident began when the orders service slowed down. '.repeat(4000);
/** The incident, and then as much of a text as the model is thought to have room for. */
const filling = (model, text) => () => ({
  messages: [
    { role: 'user', content: `INCIDENT ${cutToTokens(text, promptTokensOf(model) * 0.9)}` },
    { role: 'assistant', content: 'I will look.' },
    { role: 'user', content: 'Go on.' },
  ],
});

it('counts identifiers as the many tokens that they are, and takes any text', () => {
  expect(estimateTokens(UUIDS)).toBeGreaterThan(UUIDS.length * 0.75);
  expect(estimateTokens(PROSE)).toBeLessThan(PROSE.length / 4);
  expect(estimateTokens(`<|endoftext|>${'a'.repeat(1_000_000)}`)).toBeGreaterThan(100_000);
});

it('learns from the usage that comes back that a model counts more tokens', async () => {
  const { model, caller } = await setUp();
  const before = promptTokensOf(model);
  const { usage } = await llm.chat(model, { messages: [{ role: 'user', content: PROSE.slice(0, 9000) }] }, purpose);
  const stored = await catalogue.get(caller, model.id);
  expect(stored.tokenRatio * estimateTokens(PROSE.slice(0, 9000))).toBeGreaterThan(usage.inputTokens);
  expect(promptTokensOf(stored)).toBeLessThan(before);
});

it.each([
  ['openai', 8192],
  ['openai', 32_768],
  ['vllm', 32_768],
  ['ollama', 32_768],
  ['old-ollama', 32_768],
])('gets the incident to %s when its 8,192 tokens are taken for %d, and remembers', async (provider, contextTokens) => {
  const { server, model, caller } = await setUp({ provider, contextTokens: 8192 }, { contextTokens });
  server.play(({ messages }) => (messages[0].content.startsWith('INCIDENT') ? 'I see it.' : 'What incident?'));
  expect(textOf((await llm.chat(model, filling(model, PROSE), purpose)).message)).toBe('I see it.');
  expect(server.requests.length).toBeGreaterThan(1);

  server.requests.length = 0;
  const stored = await catalogue.get(caller, model.id);
  expect(textOf((await llm.chat(stored, filling(stored, PROSE), purpose)).message)).toBe('I see it.');
  expect(server.requests).toHaveLength(1);
});

it('tries smaller after a refusal that gives no figures, and gives up on a prompt that cannot shrink', async () => {
  const { server, model } = await setUp();
  const refusal = { status: 400, text: 'the request exceeds the available context size, try increasing it' };
  server.play(refusal, 'OK');
  await llm.chat(model, filling(model, UUIDS), purpose);
  const [first, second] = server.requests.map(({ messages }) => messages[0].content.length);
  expect(second).toBeLessThan(first * 0.75);
  server.play(refusal);
  await expect(llm.chat(model, hello, purpose)).rejects.toThrow('exceeds the available context size');
});

it.each([
  ['ollama', 4096],
  ['old-ollama', 4096],
  ['vllm', 16_384],
  ['llama.cpp', 16_384],
  ['openai', 4096],
])('finds in a test that %s gives a window of %d', async (provider, contextTokens) => {
  const { model, caller } = await setUp({ provider, contextTokens });
  expect(await llm.test(model, hello, purpose)).toBeCloseTo(contextTokens, -1);
  expect((await catalogue.get(caller, model.id)).foundContextTokens).toBeCloseTo(contextTokens, -1);
});

it('sends a low temperature unless it is given one, and streams unless that is turned off', async () => {
  const usual = await setUp({ provider: 'ollama' });
  await llm.chat(usual.model, hello, purpose);
  expect(usual.server.requests).toMatchObject([{ temperature: 0.3, stream: true }]);
  const own = await setUp({}, { streaming: false, extraBody: { temperature: 0.6 } });
  expect(textOf((await llm.chat(own.model, hello, purpose)).message)).toBe('OK');
  expect(own.server.requests).toMatchObject([{ temperature: 0.6, stream: false }]);
  expect(await own.calls()).toMatchObject([{ estimated: false }]);
});

it('cuts any text to a number of tokens without breaking a character', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.integer({ min: 1, max: 12 }), (text, tokens) => {
      const cut = cutToTokens(text, tokens);
      expect(estimateTokens(cut)).toBeLessThanOrEqual(tokens);
      expect(text.startsWith(cut.replace(/…$/, ''))).toBe(true);
    }),
    { seed: 6 },
  );
});

describe('a stream as some endpoints end it', () => {
  async function chatWith(...chunks) {
    const body = chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('');
    const server = await serveLocally((_, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(body),
    );
    servers.push(server);
    return llm.chat((await setUp({}, { baseUrl: server.url, apiKey: 'ollama' })).model, hello, purpose);
  }
  const saying = (delta) => ({ choices: [{ delta }] });
  const ending = (reason, usage) => ({ choices: [{ delta: null, finish_reason: reason }], usage });

  it.each(['content_filter', 'function_call_filter: MALFORMED_FUNCTION_CALL', 'RECITATION', 'abort'])(
    'fails on %s',
    async (reason) => {
      await expect(chatWith(saying({ content: 'The cause is' }), ending(reason))).rejects.toThrow(reason);
    },
  );

  it('gives the error that came with a 200, in the stream or in place of it', async () => {
    const error = { code: 402, message: 'No credit is left' };
    await expect(chatWith(saying({ content: 'The' }), { error })).rejects.toThrow(error.message);
    const server = await serveLocally((_, response) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ error })),
    );
    servers.push(server);
    const { model } = await setUp({}, { baseUrl: server.url });
    await expect(llm.chat(model, hello, purpose)).rejects.toThrow(`402 ${error.message}`);
  });

  it.each([
    [200, 'application/json', 'over the limit of 32 MB'],
    [400, 'application/json', 'answered 400'],
    [200, 'text/event-stream', '4 MB to a line'],
  ])('hangs up on a %i of %s that never ends', async (status, type, said) => {
    const filler = Buffer.alloc(2 ** 20, 'x');
    const server = await serveLocally((_, response) => {
      const write = () => response.write(filler);
      response.writeHead(status, { 'content-type': type }).on('drain', write);
      write();
    });
    servers.push(server);
    const { model } = await setUp({}, { baseUrl: server.url });
    await expect(llm.chat(model, hello, purpose)).rejects.toThrow(said);
  });

  it('parts whole calls that have neither an id nor an index', async () => {
    const calls = ['a', 'b'].map((name) => ({ id: '', function: { name, arguments: '{}' } }));
    const { message } = await chatWith(saying({ tool_calls: calls }), ending('stop'));
    expect(message.tool_calls.map((call) => call.function)).toEqual(calls.map((call) => call.function));
  });

  it('counts thinking that only the total shows, and leaves a word that happens to be the key', async () => {
    const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 115 };
    expect(await chatWith(saying({ content: 'ollama is down' }), ending('stop', usage))).toMatchObject({
      message: { content: 'ollama is down' },
      usage: { inputTokens: 10, outputTokens: 105 },
    });
  });

  it('gives JSON for a call that came with no arguments', async () => {
    const { message } = await chatWith(
      saying({ tool_calls: [{ id: 'a', function: { name: 'targets' } }] }),
      ending('tool_calls'),
    );
    expect(message.tool_calls[0].function.arguments).toBe('{}');
  });
});
