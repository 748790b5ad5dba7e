import { z } from 'zod';
import { invalidInput, type AvailableTool, type Subject } from '@inquest/contracts';
import type { Tool, ToolResult } from './connector';

export type Arguments = Record<string, unknown>;

/** A call whose arguments are valid. */
export interface PreparedCall {
  /** They include the pinned arguments. */
  arguments: Arguments;
  run(subject: Subject, signal: AbortSignal): Promise<ToolResult>;
}

/** A tool that a run may call, whatever kind of connection it comes from. */
export interface OfferedTool extends Pick<AvailableTool, 'name' | 'description' | 'access' | 'stages'> {
  inputSchema(): AvailableTool['inputSchema'];
  /** Throws an error that says which argument is wrong. */
  prepare(args: Arguments): PreparedCall;
}

/** Schemas are cached, because every plan lists every tool, and converting them is most of that cost. */
const jsonSchemas = new WeakMap<z.ZodType, AvailableTool['inputSchema']>();

function jsonSchemaOf(type: z.ZodType): AvailableTool['inputSchema'] {
  const cached = jsonSchemas.get(type);
  if (cached) return cached;
  const { $schema, ...schema } = z.toJSONSchema(type, { io: 'input' });
  jsonSchemas.set(type, schema);
  return schema;
}

/** Offers a tool that Inquest itself defines. */
export function offer(
  name: string,
  tool: Omit<Tool<never>, 'run'>,
  run: (args: unknown, subject: Subject, signal: AbortSignal) => Promise<ToolResult>,
): OfferedTool {
  return {
    name,
    description: tool.description,
    access: 'read',
    stages: tool.stages ?? [],
    inputSchema: () => jsonSchemaOf(tool.arguments),
    prepare(args) {
      const parsed = tool.arguments.safeParse(args);
      if (!parsed.success) throw new Error(`Wrong arguments for ${name}: ${invalidInput(parsed.error).message}`);
      return { arguments: args, run: (subject, signal) => run(parsed.data, subject, signal) };
    },
  };
}
