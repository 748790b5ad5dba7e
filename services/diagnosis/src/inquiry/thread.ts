import { itemAt } from '@inquest/analysis';
import { cutToTokens, estimateTokens, type ChatMessage, type Prompt } from '@inquest/llm';

/** Enough to keep a result's number and its first words. */
const STUB_TOKENS = 40;
/** The system prompt and the opening message. */
const KEPT = 2;

/**
 * Makes a conversation fit a window. Old results shrink first, since they can be read again by number; then the oldest
 * turns go, each with its results. Until then, each prompt is the start of the next, which providers cache.
 */
export function fitted({ messages, tools }: Prompt, tokens: number): Prompt {
  const kept: ChatMessage[] = [...messages];
  const over = (): boolean => estimateTokens({ messages: kept, tools }) > tokens;
  const lastTurn = (): number => kept.findLastIndex(({ role }) => role === 'assistant');
  const shrink = (from: number, to: number, roles: ChatMessage['role'][], size: number): void => {
    for (let index = from; index < to && over(); index++) {
      const message = itemAt(kept, index);
      if (roles.includes(message.role)) kept[index] = { ...message, content: cutToTokens(message.content, size) };
    }
  };
  shrink(KEPT, lastTurn(), ['tool'], STUB_TOKENS);
  while (over() && lastTurn() > KEPT) {
    kept.splice(KEPT, kept.findIndex(({ role }, index) => index > KEPT && role === 'assistant') - KEPT);
  }
  for (let size = tokens >> 3; size >= STUB_TOKENS && over(); size >>= 1)
    shrink(KEPT, kept.length, ['tool', 'assistant', 'user'], size);
  return { messages: kept, tools };
}
