import type { Operation } from '@inquest/contracts';
import { redactDeep } from '@inquest/redaction';

/** Only the values of these fields are kept. Any other field, even a URL, may hold a secret. */
const KEPT = [
  'name',
  'email',
  'role',
  'permissions',
  'scopes',
  'expiresAt',
  'cidr',
  'language',
  'kind',
  'model',
  'decision',
];
const MAX_LENGTH = 1000;

const isPlain = (value: unknown): boolean => [value].flat().every((item) => typeof item === 'string');

/**
 * Picks what the audit log keeps of an input: the names of the fields that were sent, and the values that are safe to
 * show.
 */
export function auditDetails(
  input: Record<string, unknown>,
  { owner, input: schema }: Operation,
): Record<string, unknown> {
  const fields = Object.keys(schema.shape).filter((field) => field !== 'id' && input[field] !== undefined);
  const kept = fields.filter((field) => {
    const value = input[field];
    // The name of a personal knowledge base or document is private. The workspace's own are named in the changes.
    if (owner === 'knowledge' && field === 'name') return false;
    return typeof value === 'boolean' || (KEPT.includes(field) && isPlain(value) && String(value).length <= MAX_LENGTH);
  });
  const others = fields.filter((field) => !kept.includes(field));
  return redactDeep({
    ...Object.fromEntries(kept.map((field) => [field, input[field]])),
    ...(others.length > 0 && { otherFields: others }),
  });
}
