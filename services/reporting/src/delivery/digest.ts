import { createHash } from 'node:crypto';
import type { Kind } from '../channels/kind';
import type { Message } from '../channels/message';

const SEPARATOR = '.';

const hash = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64url');

/**
 * The digest of what the channel shows once this is sent, given that of what it shows now. The two are the same when
 * nothing need be sent. Null when this kind has nothing to say of the message.
 */
export function digestOf(kind: Kind, message: Message, body: unknown, shown: string | null): string | null {
  if (!kind.milestones) return hash(body);
  const parts = kind.milestones(message).map((milestone) => milestone && hash(milestone));
  if (!parts.length) return null;
  const before = shown?.split(SEPARATOR) ?? [];
  return parts.every((part, at) => !part || part === before[at]) ? shown : parts.join(SEPARATOR);
}
