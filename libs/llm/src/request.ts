import type { Model } from '@inquest/db';
import type { Prompt } from './messages';
import { withToolsInWords } from './prompted-tools';
import { outputTokensOf } from './tokens';

/** Ways in which endpoints differ, each known by the refusal that it gives. */
const REFUSALS = {
  // OpenAI's reasoning models refuse `max_tokens`, which is the only one that Ollama reads.
  max_completion_tokens: /max_completion_tokens/,
  no_stream_options: /stream_options/,
  no_tools:
    /enable-auto-tool-choice|(?:does not|doesn't) support (?:tools|function)|(?:tools?|function)[ _]?(?:call(?:ing|s)?|use)? (?:is|are) not supported/i,
};
export type Quirk = keyof typeof REFUSALS;

export function quirkIn(refusal: string, known: string[]): Quirk | undefined {
  return (Object.keys(REFUSALS) as Quirk[]).find((quirk) => !known.includes(quirk) && REFUSALS[quirk].test(refusal));
}

export const callsTools = ({ toolCalling, quirks }: Model): boolean => toolCalling && !quirks.includes('no_tools');

/** It always streams, which some Qwen models demand, and sets no temperature or tool choice, which others refuse. */
export function requestBody(model: Model, prompt: Prompt): Record<string, unknown> {
  const { messages, tools } = callsTools(model) ? prompt : withToolsInWords(prompt);
  return {
    ...(model.extraBody as object),
    model: model.model,
    messages,
    stream: true,
    [model.quirks.includes('max_completion_tokens') ? 'max_completion_tokens' : 'max_tokens']: outputTokensOf(model),
    ...(!model.quirks.includes('no_stream_options') && { stream_options: { include_usage: true } }),
    ...(tools?.length && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
  };
}
