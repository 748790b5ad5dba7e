import type { LabelSelector, ObjectMeta } from 'kubernetes-types/meta/v1';
import { quantity, type Amounts, type Condition, type Meta, type Selector } from '@inquest/analysis/cluster';
import { redact, toStorable } from '@inquest/redaction';

// The fields that all kinds of object share.

const MAX_MESSAGE = 1000;

/** Shortens a long message. It redacts before it cuts, because half of a secret would not be recognised. */
export function clipped(text: string): string {
  return text.length > MAX_MESSAGE
    ? `${toStorable(redact(text.slice(0, 20 * MAX_MESSAGE)).slice(0, MAX_MESSAGE))}…`
    : text;
}

export const timeOf = (time?: string | null): number | undefined => Date.parse(time ?? '') || undefined;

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
