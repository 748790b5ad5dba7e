export interface ModelRequest {
  model: string;
  messages: {
    role: string;
    content: string | null;
    reasoning_content?: string;
    reasoning_details?: { text?: string; signature?: string }[];
    tool_call_id?: string;
    tool_calls?: {
      id: string;
      function: { name: string; arguments: string };
      extra_content?: { google?: { thought_signature?: string } };
    }[];
  }[];
  tools?: { function: { name: string; description: string; parameters: object } }[];
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  max_tokens?: number;
  max_completion_tokens?: number;
  temperature?: number;
  reasoning_effort?: string;
}

export type Provider =
  | 'openai'
  | 'openai-reasoning'
  | 'azure'
  | 'deepseek'
  | 'gemini'
  | 'qwen'
  | 'ollama'
  | 'old-ollama'
  | 'no-streaming'
  | 'vllm'
  | 'openrouter'
  | 'llama.cpp'
  | 'llama.cpp-no-jinja';

/** What the thinking models think, and the signature that covers it. */
export const THOUGHT = { text: 'Thinking it over.', signature: 'c2lnbmVk' };

/** About what real tokenizers give for telemetry: 3.5 ASCII characters a token, and one for each other character. */
export function countTokens(value: unknown): number {
  const text = JSON.stringify(value);
  const wide = text.replace(/[ -~]/g, '').length;
  return Math.ceil((text.length - wide) / 3.5) + wide;
}

export const promptTokens = ({ messages, tools = [] }: ModelRequest): number => countTokens([messages, tools]);

type Rule = (request: ModelRequest) => string | false | undefined;
const toolTurns = ({ messages }: ModelRequest): ModelRequest['messages'] =>
  messages.filter((message) => message.tool_calls?.length);

const FOR_ALL: Rule[] = [
  ({ messages }) =>
    messages.some(({ content }) => content && !content.isWellFormed()) && 'Invalid JSON: a lone surrogate.',
  ({ tools }) => tools?.length === 0 && "Invalid 'tools': empty array.",
  ({ tools }) =>
    tools?.some((tool) => !/^[\w-]{1,64}$/.test(tool.function.name)) &&
    "Invalid 'tools[].function.name': does not match the pattern.",
  ({ tools = [] }) =>
    new Set(tools.map((tool) => tool.function.name)).size < tools.length && 'Tool names must be unique.',
  ({ messages }) =>
    messages.some(({ tool_calls: calls = [] }, at) =>
      calls.some(({ id }, index) => messages[at + 1 + index]?.tool_call_id !== id),
    ) && "An assistant message with 'tool_calls' must be followed by a tool message for each 'tool_call_id'.",
  (request) =>
    toolTurns(request).some((turn) => turn.tool_calls?.some((call) => !isJson(call.function.arguments))) &&
    'Tool call arguments are not valid JSON.',
];

const BY_PROVIDER: Partial<Record<Provider, Rule[]>> = {
  'openai-reasoning': [
    (request) => 'max_tokens' in request && "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
    ({ temperature = 1 }) => temperature !== 1 && "Unsupported value: 'temperature'.",
    ({ tools, reasoning_effort: effort }) =>
      tools && effort !== 'none' && 'Function tools with reasoning_effort are not supported in /v1/chat/completions.',
  ],
  deepseek: [
    (request) =>
      toolTurns(request).some((turn) => turn.reasoning_content === undefined) &&
      'The reasoning_content of a tool call must be passed back.',
  ],
  gemini: [
    (request) =>
      toolTurns(request).some((turn) => !turn.tool_calls?.[0]?.extra_content?.google?.thought_signature) &&
      'A function call is missing its thought_signature.',
  ],
  // As it is with Claude behind it.
  openrouter: [
    ({ messages }) => messages.some(({ content }) => content === '') && 'text content blocks must be non-empty',
    (request) =>
      toolTurns(request).some(
        ({ reasoning_details: [block] = [] }) => block?.text !== THOUGHT.text || block.signature !== THOUGHT.signature,
      ) && 'Invalid `signature` in `thinking` block',
  ],
  'llama.cpp': [
    ({ tools = [] }) =>
      /"pattern":"[^^]/.test(JSON.stringify(tools)) &&
      "JSON schema conversion failed:\nPattern must start with '^' and end with '$'",
  ],
  'no-streaming': [
    ({ stream }) => stream && 'Your organization must be verified to stream this model.',
    (request) => request.stream_options && "The 'stream_options' parameter is only allowed when 'stream' is enabled.",
  ],
  qwen: [({ stream }) => !stream && 'enable_thinking must be false for non-streaming calls.'],
  vllm: [
    ({ tools }) => tools && '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
    ({ messages }) =>
      messages.some(({ role }, at) => role === 'tool' || role === messages[at - 1]?.role) &&
      'Conversation roles must alternate.',
  ],
};

/** An error in that provider's own shape. */
export function errorBody(provider: Provider, code: number, message: string): unknown {
  if (provider === 'gemini') return [{ error: { code, message } }];
  if (provider === 'vllm') return { object: 'error', message, code };
  if (provider === 'openrouter')
    return { error: { code, message: 'Provider returned error', metadata: { raw: message } } };
  return { error: { message } };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Ollama drops the oldest messages but the system's until the rest fit, and cuts the last one if that is not enough. */
export function readByOllama(request: ModelRequest, contextTokens: number): ModelRequest {
  const messages = [...request.messages];
  const over = (): number => promptTokens({ ...request, messages }) - contextTokens;
  for (let at = 0; at < messages.length - 1 && over() > 0;) {
    if (messages[at]?.role === 'system') at++;
    else messages.splice(at, 1);
  }
  const last = messages.at(-1);
  if (last && over() > 0)
    messages.splice(-1, 1, { ...last, content: last.content?.slice(Math.ceil(over() * 3.5)) ?? null });
  return { ...request, messages };
}

/** Why that provider would answer 400, if it would. */
export function refusalOf(provider: Provider, request: ModelRequest, contextTokens: number): string | undefined {
  const asked = promptTokens(request) + (request.max_tokens ?? request.max_completion_tokens ?? 0);
  if (asked > contextTokens && !provider.endsWith('ollama'))
    return `${provider === 'vllm' ? "'max_tokens' or 'max_completion_tokens' is too large. " : ''}This model's maximum context length is ${contextTokens} tokens, but ${asked} were requested.`;
  return [...FOR_ALL, ...(BY_PROVIDER[provider] ?? [])].map((rule) => rule(request)).find(Boolean) || undefined;
}
