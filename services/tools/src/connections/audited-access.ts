import { redact } from '@inquest/redaction';
import type { SecretBox } from '@inquest/runtime';
import { originOf, type Access } from './connection';

/**
 * Picks what the audit log keeps of a connection's encrypted part. For a `hidden_` field, the log shows only that it
 * changed.
 */
export function auditedAccess({ endpoint, program, policies }: Access, box: SecretBox): object {
  const digest = (value: unknown): string | null => (value ? box.digest(value) : null);
  const pinned = policies.filter((policy) => Object.keys(policy.pinned).length > 0);
  return {
    server: endpoint && originOf(endpoint),
    command: program && redact(program.command),
    tools: policies.filter(({ access }) => access !== 'off').map(({ name, access }) => `${name} (${access})`),
    hidden_url: digest(endpoint?.url),
    hidden_credentials: digest(endpoint?.credentials),
    hidden_ca: digest(endpoint?.ca),
    hidden_args: digest(program?.args),
    hidden_env: digest(program && [program.env, program.inheritEnv]),
    hidden_pinned: digest(pinned.length > 0 && pinned.map((policy) => [policy.name, policy.pinned])),
  };
}
