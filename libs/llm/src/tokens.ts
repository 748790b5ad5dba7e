import type { Model } from '@inquest/db';

/**
 * Every model has its own tokenizer, so this errs on the high side: telemetry, with its numbers and identifiers, runs at
 * about three characters a token, and Chinese at about one. Both come to three bytes.
 */
export function estimateTokens(value: unknown): number {
  return Math.ceil(Buffer.byteLength(typeof value === 'string' ? value : JSON.stringify(value)) / 3);
}

export function cutToTokens(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  return `${new TextDecoder().decode(Buffer.from(text).subarray(0, Math.max(0, tokens - 1) * 3), { stream: true })}…`;
}

type Window = Pick<Model, 'contextTokens' | 'maxOutputTokens'>;

/** A reasoning model thinks out of this allowance, so the default is generous. */
export function outputTokensOf({ contextTokens, maxOutputTokens }: Window): number {
  return Math.min(maxOutputTokens ?? Math.min(8192, contextTokens >> 2), contextTokens >> 1);
}

/** How large a prompt may be, tools included. */
export const promptTokensOf = (model: Window): number => model.contextTokens - outputTokensOf(model);

/** How much of a prompt an agent's instructions and experiences may take together. */
export const guidanceTokensOf = (model: Window): number => Math.floor(promptTokensOf(model) * 0.2);
