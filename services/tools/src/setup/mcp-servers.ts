import { z } from 'zod';
import { connectionOperations, InquestError, invalidInput, type Input } from '@inquest/contracts';

const scalars = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]).transform(String));

/**
 * MCP clients agree on most of this format. They differ in what they call the address, and in how they spell `type`.
 */
const entry = z.object({
  command: z.string().optional(),
  args: z.array(z.union([z.string(), z.number()]).transform(String)).optional(),
  env: scalars.optional(),
  url: z.string().optional(),
  serverUrl: z.string().optional(),
  httpUrl: z.string().optional(),
  headers: scalars.optional(),
  type: z.string().optional(),
  transport: z.string().optional(),
  disabled: z.boolean().optional(),
  // These are refused, because ignoring them would start a program that cannot find its files or its credentials.
  cwd: z.never('is not supported. Give absolute paths in command and args').optional(),
  envFile: z.never('is not supported. Put the variables in env').optional(),
});

/** Turns one entry of an `mcpServers` file into the request that creates its connection. */
export function fromMcpServer(name: string, given: unknown): Input<'createConnection'> {
  const parsed = entry.safeParse(given);
  if (!parsed.success) throw invalidInput(parsed.error);
  const { command, args, env, url, serverUrl, httpUrl, headers, type, transport, disabled } = parsed.data;
  const unfilled = /\$\{(?:env:|input:)?[\w-]+(?::-[^}]{0,200})?\}/.exec(JSON.stringify(parsed.data));
  if (unfilled)
    throw new InquestError('INVALID_INPUT', `Inquest does not fill in ${unfilled[0]}. Put the value there.`);
  const request = connectionOperations.createConnection.input.safeParse({
    name,
    kind: 'mcp',
    enabled: !disabled,
    settings: (type ?? transport)?.toLowerCase() === 'sse' ? { transport: 'sse' } : {},
    // Launchers such as npx and uvx keep their caches under HOME.
    ...(command
      ? { command, args, env, inheritEnv: ['PATH', 'HOME'] }
      : { url: url ?? serverUrl ?? httpUrl, credentials: headers && { headers } }),
  });
  if (!request.success) throw invalidInput(request.error);
  return request.data;
}
