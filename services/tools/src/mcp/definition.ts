import { createHash } from 'node:crypto';
import { createContext, Script } from 'node:vm';
import type { Tool } from '@modelcontextprotocol/client';
import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/client/validators/cf-worker';
import type { Definition } from './server';

const VALIDATION_MS = 250;
const sandbox = createContext({});
const callWork = new Script('work()');

/**
 * Runs `work` with a time limit. The patterns and references in a server's schema could otherwise block the event loop
 * for ever.
 */
function withinTime<Result>(work: () => Result): Result {
  sandbox.work = work;
  return callWork.runInContext(sandbox, { timeout: VALIDATION_MS }) as Result;
}

const sortKeys = (_key: string, value: unknown): unknown =>
  value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

export function toDefinition(tool: Tool): Definition {
  const { name, title, description, inputSchema, outputSchema, annotations } = tool;
  const canonical = JSON.stringify({ name, title, description, inputSchema, outputSchema, annotations }, sortKeys);
  const mayBeSlow = /"(?:pattern|format|\$\w*[rR]ef)/.test(canonical);
  // The SDK knows the later drafts by their names, and refuses this one.
  const dialect = String(inputSchema.$schema).includes('draft-04') ? ({ draft: '4' } as const) : {};
  let validate: ((args: unknown) => { errorMessage?: string | undefined }) | undefined;
  return {
    tool,
    digest: createHash('sha256').update(canonical).digest('hex'),
    faultIn(args) {
      // The validator modifies the schema that it is given, so it gets a copy.
      const check = (validate ??= new CfWorkerJsonSchemaValidator(dialect).getValidator(
        structuredClone(inputSchema) as never,
      ));
      return (mayBeSlow ? withinTime(() => check(args)) : check(args)).errorMessage ?? null;
    },
  };
}
