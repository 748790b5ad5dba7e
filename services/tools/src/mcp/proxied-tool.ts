import type { ToolPolicy } from '../connections/connection';
import type { Arguments, OfferedTool } from '../tool/offered-tool';
import { pageOf, toToolResult } from './result';
import type { Definition, McpServer } from './server';

export function requireValid(definition: Definition, args: Arguments): Arguments {
  const fault = definition.faultIn(args);
  if (fault) throw new Error(`Wrong arguments for ${definition.tool.name}: ${fault}`);
  return args;
}

/** Offers a server's tool unchanged, except that its pinned arguments are hidden and filled in. */
export function proxiedTool(
  definition: Definition,
  { access, pinned }: ToolPolicy,
  server: McpServer,
  uiUrl: string | null,
): OfferedTool {
  const { name, description = '', inputSchema } = definition.tool;
  const allowed = access === 'write' ? 'write' : 'read';
  const isFree = (argument: string): boolean => !Object.hasOwn(pinned, argument);
  return {
    name,
    description,
    access: allowed,
    stages: [],
    inputSchema: () => ({
      ...inputSchema,
      properties: Object.fromEntries(
        Object.entries(inputSchema.properties ?? {}).filter(([argument]) => isFree(argument)),
      ),
      required: (inputSchema.required ?? []).filter(isFree),
    }),
    prepare(given) {
      const args = requireValid(definition, { ...given, ...pinned });
      return {
        arguments: args,
        async run(_subject, signal) {
          const result = await server.call(definition, args, allowed, signal);
          const link = pageOf(result) ?? uiUrl ?? undefined;
          return { ...toToolResult(result), query: `${name} ${JSON.stringify(args)}`, link };
        },
      };
    },
  };
}
