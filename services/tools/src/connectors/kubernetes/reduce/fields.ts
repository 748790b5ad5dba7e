import type { LabelSelector, ObjectMeta } from 'kubernetes-types/meta/v1';
import type { Amounts, Condition, Meta, Selector } from '@inquest/analysis/cluster';
import { mend, redact } from '@inquest/redaction';

// The fields that all kinds of object share.

const MAX_MESSAGE = 1000;
const DECIMAL_POWERS: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** Redacts first, since half of a secret is no longer recognised. */
export function clipped(text: string): string {
  return text.length > MAX_MESSAGE ? `${mend(redact(text.slice(0, 20 * MAX_MESSAGE)).slice(0, MAX_MESSAGE))}…` : text;
}

export const timeOf = (time?: string | null): number | undefined => Date.parse(time ?? '') || undefined;

/** `100m`, `1.5Gi` or `1e3` as a number. */
export function quantity(text = '0'): number {
  const [, number = '0', prefix = '', binary] = /^(.*[\d.])([a-zA-Z]?)(i?)$/.exec(text) ?? [];
  const value = binary
    ? Number(number) * 1024 ** ('KMGTPE'.indexOf(prefix) + 1)
    : Number(number) * 10 ** (DECIMAL_POWERS[prefix] ?? 0);
  return Number(value.toPrecision(15)) || 0;
}

export const amountsOf = (quantities: Record<string, string> = {}): Amounts =>
  Object.fromEntries(Object.entries(quantities).map(([resource, text]) => [resource, quantity(text)]));

export function metaOf({ metadata = {} }: { metadata?: ObjectMeta }): Meta {
  const createdAt = timeOf(metadata.creationTimestamp) ?? 0;
  const writes = (metadata.managedFields ?? []).filter(({ subresource }) => subresource !== 'status');
  const changedAt = Math.max(createdAt, ...writes.map(({ time }) => timeOf(time) ?? 0));
  return { name: metadata.name ?? '', namespace: metadata.namespace ?? '', createdAt, changedAt };
}

export function selectorOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): Selector {
  return [
    ...Object.entries(matchLabels).map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...matchExpressions.map(({ key, operator, values = [] }) => ({ key, operator, values })),
  ];
}

export interface RawCondition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
}

export function conditionsOf(conditions: RawCondition[] = []): Condition[] {
  return conditions.map(({ type, status, reason, message, lastTransitionTime }) => ({
    type,
    status,
    reason,
    message: message && clipped(message),
    since: timeOf(lastTransitionTime),
  }));
}
