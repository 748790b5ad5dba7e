import type { Model } from '@inquest/db';
import type { ChatMessage, Prompt } from './messages';
import { withToolsInWords } from './prompted-tools';
import { outputTokensOf } from './window';

/**
 * Servers use 1 if none is sent, and Ollama then ignores the model's own setting. At 1, small models misquote figures.
 */
const TEMPERATURE = 0.3;

export const streams = ({ streaming, quirks }: Model): boolean => streaming && !quirks.includes('no_stream');

/** Google advises against a lower one for Gemini, which may then repeat itself. */
const takesTemperature = ({ model, quirks }: Model): boolean =>
  !quirks.includes('no_temperature') && !/gemini/i.test(model);

export const callsTools = ({ toolCalling, quirks }: Model): boolean =>
  toolCalling && !quirks.includes('no_tools') && !quirks.includes('odd_schema');

/**
 * Gateways to Anthropic refuse an empty text beside tool calls, and several servers refuse half of a surrogate pair.
 */
function onTheWire(message: ChatMessage): object {
  const silent = 'tool_calls' in message && message.tool_calls?.length && !message.content.trim();
  return { ...message, content: silent ? null : message.content.toWellFormed() };
}

/** It sets no tool choice, which some endpoints refuse. */
export function requestBody(model: Model, prompt: Prompt): Record<string, unknown> {
  const { messages, tools } = callsTools(model) ? prompt : withToolsInWords(prompt);
  return {
    ...(takesTemperature(model) && { temperature: TEMPERATURE }),
    ...(model.extraBody as object),
    model: model.model,
    messages: messages.map(onTheWire),
    stream: streams(model),
    [model.quirks.includes('max_completion_tokens') ? 'max_completion_tokens' : 'max_tokens']: outputTokensOf(model),
    ...(streams(model) && !model.quirks.includes('no_stream_options') && { stream_options: { include_usage: true } }),
    ...(tools?.length && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
  };
}
