import type { AssistantMessage, ReasoningDetail, ToolCall } from './messages';

interface CallFragment {
  index?: number;
  id?: string;
  extra_content?: unknown;
  function?: { name?: string; arguments?: string };
}

interface Delta extends Partial<Record<'content' | 'reasoning_content' | 'reasoning', string | null>> {
  reasoning_details?: ReasoningDetail[] | null;
  tool_calls?: CallFragment[] | null;
}

export interface Chunk {
  system_fingerprint?: string | null;
  choices?: { finish_reason?: string | null; delta?: Delta | null }[];
  usage?: { prompt_tokens?: number; completion_tokens?: number; total_tokens?: number } | null;
}

export interface Completion extends Omit<Chunk, 'choices'> {
  choices?: { finish_reason?: string | null; message?: Delta | null }[];
}

/** Turns a reply that was not streamed into a single chunk. */
export function asChunk(completion: Completion | null): Chunk {
  const { finish_reason: reason, message } = completion?.choices?.[0] ?? {};
  if (!message) throw new Error('it did not send a chat completion.');
  const calls = message.tool_calls?.map((call, index) => ({ ...call, index }));
  return { ...completion, choices: [{ finish_reason: reason || 'stop', delta: { ...message, tool_calls: calls } }] };
}

/**
 * With these finish reasons the status is still 200, but the reply is incomplete. Gemini adds its own words, as in
 * `function_call_filter: MALFORMED_FUNCTION_CALL`.
 */
const BROKEN_OFF = /filter|error|abort|insufficient|malformed|refusal|safety|recitation|prohibited|blocklist|spii/i;
const CUT_SHORT = /length|max_tokens|context_window/i;

/** Gemini sends each call whole, all under one index, and not always with an id. Others repeat the name on each fragment. */
function beginsAnother({ id, function: part }: CallFragment, call: ToolCall): boolean {
  if (!part?.name) return false;
  return id ? id !== call.id : /\}\s*$/.test(call.function.arguments) && /^\s*\{/.test(part.arguments ?? '');
}

/** Joins a stream's chunks into one message. The SDK's own joiner drops the fields that providers add. */
export class StreamedReply {
  readonly message: AssistantMessage = { role: 'assistant', content: '' };
  usage: Chunk['usage'] = null;
  size = 0;
  fromOllama = false;
  private finishReason = '';
  private readonly byIndex = new Map<number, ToolCall>();

  get cutShort(): boolean {
    return CUT_SHORT.test(this.finishReason);
  }

  /** Returns the text that the chunk adds. */
  add({ choices, usage, system_fingerprint: fingerprint }: Chunk): string {
    this.fromOllama ||= fingerprint === 'fp_ollama';
    this.usage = usage ?? this.usage;
    const delta = choices?.[0]?.delta ?? {};
    this.finishReason = choices?.[0]?.finish_reason || this.finishReason;
    // DeepSeek wants the field back even from a turn in which it did not think.
    if (delta.reasoning_content === null) this.message.reasoning_content ??= '';
    for (const field of ['content', 'reasoning_content', 'reasoning'] as const) {
      if (typeof delta[field] !== 'string') continue;
      this.message[field] = (this.message[field] ?? '') + delta[field];
      this.size += delta[field].length;
    }
    for (const fragment of delta.reasoning_details ?? []) this.addDetail(fragment);
    for (const fragment of delta.tool_calls ?? []) this.addCall(fragment);
    return typeof delta.content === 'string' ? delta.content : '';
  }

  /** Throws unless the stream ended with a reply that can be used. */
  end(): void {
    if (!this.finishReason)
      throw new Error(this.size ? 'its reply broke off.' : 'it did not send a stream of chat completions.');
    if (BROKEN_OFF.test(this.finishReason)) throw new Error(`its reply was stopped (${this.finishReason}).`);
    // A call with no arguments may stream none, and servers refuse that turn when it is sent back.
    for (const call of this.message.tool_calls ?? []) call.function.arguments ||= '{}';
  }

  private addCall(fragment: CallFragment): void {
    const { index = 0, id, extra_content: extra, function: part } = fragment;
    let call = this.byIndex.get(index);
    if (!call || beginsAnother(fragment, call)) {
      const calls = (this.message.tool_calls ??= []);
      call = { id: id || `call_${calls.length}`, type: 'function', function: { name: '', arguments: '' } };
      calls.push(call);
      this.byIndex.set(index, call);
    }
    call.function.name ||= part?.name ?? '';
    call.function.arguments += part?.arguments ?? '';
    if (extra) call.extra_content = extra;
    this.size += 1 + (part?.arguments?.length ?? 0);
  }

  /** A block's text comes in pieces and its signature last. An encrypted block comes whole. */
  private addDetail(fragment: ReasoningDetail): void {
    const details = (this.message.reasoning_details ??= []);
    const last = details.at(-1);
    const field = fragment.type === 'reasoning.summary' ? 'summary' : 'text';
    this.size += 1 + (fragment[field]?.length ?? 0);
    const continues = last && last.type === fragment.type && last.index === fragment.index && !last.signature;
    if (!continues || fragment.type === 'reasoning.encrypted') return void details.push({ ...fragment });
    last[field] = (last[field] ?? '') + (fragment[field] ?? '');
    if (fragment.signature) last.signature = fragment.signature;
  }
}
