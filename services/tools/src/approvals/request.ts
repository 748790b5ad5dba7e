import { createHash } from 'node:crypto';
import type { Connection } from '../connections/connection';
import type { Arguments } from '../tool/offered-tool';

/** How long a request waits for a decision, and how long an approval is then valid. */
export const APPROVAL_MS = 30 * 60_000;

/** The write that needs approval. It is stored encrypted. */
export interface WriteRequest {
  arguments: Arguments;
  /** The arguments with the connection's own secrets redacted. */
  shown: Arguments;
  target: string;
}

/**
 * Hashes the server, the tool's reviewed definition and its pinned arguments. An approval is void if any of them
 * changes.
 */
export function targetOf({ id, access }: Connection, tool: string): string {
  const policy = access.policies.find(({ name }) => name === tool);
  return createHash('sha256')
    .update(JSON.stringify([id, access.endpoint, access.program, policy]))
    .digest('hex');
}
