import type { Agent } from '@inquest/db';
import type { StoredStep } from '../journal/entry';

export interface Allowance {
  calls: number;
  ms: number;
  tokens: number;
}

/**
 * Works out how much of an agent's limits is left for a round. It counts the stored steps of earlier rounds and not the
 * clock. So a restart or a wait for approval costs nothing, and a resumed run decides as it did before.
 */
export function allowanceFor(
  round: number,
  { maxToolCalls, maxSeconds, maxTokens }: Agent,
  steps: StoredStep[],
  callsAsked: number,
): Allowance {
  const spent = steps.filter((step) => step.origin === 'model' && step.round < round);
  // The tools of one round run side by side.
  const longest = new Map<string, number>();
  for (const { round: number, kind, durationMs } of spent) {
    const key = `${number} ${kind}`;
    longest.set(key, Math.max(longest.get(key) ?? 0, durationMs ?? 0));
  }
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  return {
    calls: maxToolCalls - callsAsked,
    ms: maxSeconds * 1000 - sum([...longest.values()]),
    tokens: maxTokens - sum(spent.map(({ usage }) => (usage ? usage.inputTokens + usage.outputTokens : 0))),
  };
}

/** Which limit, if any, leaves room for one more model call but not for two. */
export function limitNear(
  { calls, ms, tokens }: Allowance,
  { maxSeconds }: Agent,
  promptTokens: number,
): string | null {
  if (calls <= 0) return 'tool calls';
  if (ms < maxSeconds * 250) return 'time';
  return tokens < promptTokens * 2.5 ? 'tokens' : null;
}
