import type { AssistantMessage, ToolCall } from './messages';

export interface Chunk {
  choices?: {
    finish_reason?: string | null;
    delta?:
      | (Partial<Record<'content' | 'reasoning_content' | 'reasoning', string | null>> & {
          tool_calls?:
            | {
                index?: number;
                id?: string;
                extra_content?: unknown;
                function?: { name?: string; arguments?: string };
              }[]
            | null;
        })
      | null;
  }[];
  usage?: { prompt_tokens?: number; completion_tokens?: number; total_tokens?: number } | null;
}

/** Joins a stream's chunks into the message that they spell. The SDK's own joiner drops the fields that providers add. */
export class StreamedReply {
  readonly message: AssistantMessage = { role: 'assistant', content: '' };
  finishReason: string | null = null;
  usage: Chunk['usage'] = null;
  size = 0;
  private readonly byIndex = new Map<number, ToolCall>();

  /** Returns the text that the chunk adds. */
  add({ choices, usage }: Chunk): string {
    this.usage = usage ?? this.usage;
    const delta = choices?.[0]?.delta ?? {};
    this.finishReason = choices?.[0]?.finish_reason || this.finishReason;
    for (const field of ['content', 'reasoning_content', 'reasoning'] as const) {
      if (typeof delta[field] !== 'string') continue;
      this.message[field] = (this.message[field] ?? '') + delta[field];
      this.size += delta[field].length;
    }
    for (const { index = 0, id, extra_content: extra, function: part } of delta.tool_calls ?? []) {
      let call = this.byIndex.get(index);
      // Gemini sends each call whole, all under one index.
      if (!call || (id && id !== call.id && part?.name)) {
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
    return delta.content ?? '';
  }
}
