import type { Model } from '@inquest/db';

/** What calls have shown of a model's window. */
export type Learnt = Pick<Model, 'foundContextTokens' | 'tokenRatio'>;
type Window = Pick<Model, 'contextTokens' | 'maxOutputTokens'> & Partial<Learnt>;

/** Until a model has reported its usage, this leaves room for its own tokenizer and its chat template. */
const FIRST_RATIO = 1.2;
/** An endpoint that reports more than this is counting something else. */
const MAX_RATIO = 4;
/** In a shorter prompt, the chat template takes so many of the tokens that the reported usage is misleading. */
const MIN_MEASURABLE_PROMPT = 500;
/** A prompt that was too long is tried again at no more than this share of its size. */
const RETRY_SHARE = 0.7;
/** Inquest's own instructions and one finding need about this much. */
const SMALLEST_WINDOW = 2000;

const windowOf = ({ contextTokens, foundContextTokens }: Window): number =>
  Math.min(contextTokens, foundContextTokens ?? Infinity);

export const ratioOf = ({ tokenRatio }: Window): number => tokenRatio ?? FIRST_RATIO;

/** A reasoning model's thinking counts against this limit, so the default is generous. */
export function outputTokensOf(model: Window): number {
  const window = windowOf(model);
  return Math.min(model.maxOutputTokens ?? Math.min(8192, window >> 2), window >> 1);
}

/** How large a prompt may be, tools included, as `estimateTokens` counts it. */
export const promptTokensOf = (model: Window): number =>
  Math.floor((windowOf(model) - outputTokensOf(model)) / ratioOf(model));

/** How much of a prompt an agent's instructions and experiences may take together. */
export const guidanceTokensOf = (model: Window): number => Math.floor(promptTokensOf(model) * 0.2);

/**
 * The ratio is rounded to tenths. Otherwise the size of prompts would change with every call, which defeats providers'
 * caches.
 */
const inTenths = (ratio: number): number => Math.min(MAX_RATIO, Math.max(1, Math.ceil(ratio * 10) / 10));

/** The ratio rises at once and falls slowly, because the next prompt may be of another kind of text. */
export function afterUsage(model: Window, counted: number, reported: number): Partial<Learnt> {
  if (counted < MIN_MEASURABLE_PROMPT || !reported) return {};
  const seen = inTenths((reported / counted) * 1.05);
  const known = ratioOf(model);
  return { tokenRatio: seen >= known - 0.15 ? Math.max(seen, known) : Math.round(known * 10 - 1) / 10 };
}

/**
 * Returns what to learn from a prompt of `counted` tokens that was too long. `stated` is the window, if the endpoint
 * gave it.
 */
export function afterOverflow(model: Window, counted: number, stated: number | null): Partial<Learnt> {
  const goal = counted * RETRY_SHARE;
  if (stated === null) {
    const shrunk = Math.floor((windowOf(model) * Math.min(goal, promptTokensOf(model))) / promptTokensOf(model));
    return { foundContextTokens: Math.max(SMALLEST_WINDOW, shrunk) };
  }
  const foundContextTokens = Math.max(SMALLEST_WINDOW, stated);
  if (foundContextTokens < windowOf(model)) return { foundContextTokens };
  // The window was right, so the count was wrong.
  const tokenRatio = Math.max(ratioOf(model), inTenths((ratioOf(model) * promptTokensOf(model)) / goal));
  return { foundContextTokens, tokenRatio };
}
