import { createRequire } from 'node:module';
import type * as Tokenizer from 'gpt-tokenizer/encoding/cl100k_base';

/** The tokenizer takes quadratic time on one long word, so it gets a text in pieces of this many characters. */
const PIECE = 400;
/** Telemetry may hold the text of a special token, which is then only text. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };
/** Hardly any text has longer tokens than this on average. */
const MOST_CHARACTERS_A_TOKEN = 12;

let tokenizer: typeof Tokenizer | undefined;

function countPiece(text: string): number {
  // Its vocabulary takes a quarter of a second to load, and many instances have no model.
  tokenizer ??= createRequire(__filename)('gpt-tokenizer/encoding/cl100k_base') as typeof Tokenizer;
  // This vocabulary has a token for up to three digits, where Qwen, Gemma and Mistral have one for each.
  const digits = (text.match(/\d{2,3}/g) ?? []).reduce((sum, { length }) => sum + length - 1, 0);
  return tokenizer.countTokens(text, AS_TEXT) + digits;
}

/**
 * Every model has its own tokenizer. This one approximates them all, and window.ts corrects it by what a model reports.
 */
export function estimateTokens(value: unknown): number {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  let tokens = 0;
  for (let at = 0; at < text.length; at += PIECE) tokens += countPiece(text.slice(at, at + PIECE));
  return tokens;
}

export function cutToTokens(text: string, tokens: number): string {
  const longest = Math.max(0, tokens) * MOST_CHARACTERS_A_TOKEN;
  if (text.length <= longest && estimateTokens(text) <= tokens) return text;
  for (let length = Math.min(text.length - 1, longest); length > 0;) {
    const cut = `${text.slice(0, length).replace(/\p{Surrogate}$/u, '')}…`;
    const size = estimateTokens(cut);
    if (size <= tokens) return cut;
    length = Math.floor((length * tokens) / size);
  }
  return '…';
}
