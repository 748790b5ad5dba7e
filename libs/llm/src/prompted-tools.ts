import { textOf, type AssistantMessage, type ChatMessage, type Prompt, type ToolCall } from './messages';

// Lets a model without tool calling use tools: they are described in the prompt, and called by lines of text.

const HOW = `To call tools, write one line for each, and nothing after them:
CALL tool_name {"argument": "value"}
The results come in the next message. The tools, with the JSON Schema of their arguments:`;
const CALL = /^[ \t`*-]*CALL:? +`?([\w-]+)`? *(\{.*\})?[ \t`]*$/gm;

function inWords(message: ChatMessage): Exclude<ChatMessage, { role: 'tool' }> {
  if (message.role === 'tool') return { role: 'user', content: `Result: ${message.content}` };
  if (message.role !== 'assistant') return { ...message };
  const calls = (message.tool_calls ?? []).map(({ function: call }) => `CALL ${call.name} ${call.arguments}`);
  return { role: 'assistant', content: [message.content, ...calls].join('\n').trim() };
}

export function withToolsInWords({ messages, tools = [] }: Prompt): Prompt {
  const described = tools.map(
    ({ name, description, parameters }) => `${name}: ${description} ${JSON.stringify(parameters)}`,
  );
  const [first, ...rest] = messages;
  const all =
    first && tools.length
      ? [first, { role: first.role, content: [HOW, ...described].join('\n') } as ChatMessage, ...rest]
      : messages;
  // The chat templates of small models insist that roles alternate.
  const merged: ChatMessage[] = [];
  for (const message of all.map(inWords)) {
    const last = merged.at(-1);
    if (last?.role === message.role) last.content += `\n\n${message.content}`;
    else merged.push(message);
  }
  return { messages: merged };
}

export function withCallsFromWords(message: AssistantMessage, turn: number): AssistantMessage {
  const text = textOf(message);
  const calls = [...text.matchAll(CALL)].map(([, name = '', args = '{}'], index): ToolCall => ({
    id: `call_${turn}_${index}`,
    type: 'function',
    function: { name, arguments: args },
  }));
  return calls.length ? { role: 'assistant', content: text.replace(CALL, '').trim(), tool_calls: calls } : message;
}
