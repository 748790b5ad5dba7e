import type { Tool } from '@modelcontextprotocol/client';
import type { Range } from '../tool/window';
import type { Arguments } from '../tool/offered-tool';

/** What servers call the arguments that Inquest fills in. */
const ROLES = {
  from: /^(?:from|start|since|begin)_?(?:time|timestamp|date|ms|rfc3339)?$/i,
  to: /^(?:to|end|until)_?(?:time|timestamp|date|ms|rfc3339)?$/i,
  query: /^(?:q|query|query_?string|search|keywords?|filter|filter_?pattern|pattern)$/i,
  limit: /^(?:limit|size|max_?(?:results|lines))$/i,
};
type Role = keyof typeof ROLES;

export const MAX_LIMIT = 100;

const namesOf = (tool: Tool): string[] => Object.keys(tool.inputSchema.properties ?? {});
export const nameFor = (tool: Tool, role: Role): string | undefined =>
  namesOf(tool).find((name) => ROLES[role].test(name));

export function isClsSearch(tool: Tool): boolean {
  return (
    tool.name === 'SearchLog' &&
    ['Region', 'TopicId', 'From', 'To', 'Query'].every((name) => namesOf(tool).includes(name))
  );
}

/** Says why Inquest could not call this tool as a log source, or returns null if it can. */
export function logSourceFault(tool: Tool, pinned: Arguments): string | null {
  if (!nameFor(tool, 'from') || !nameFor(tool, 'to'))
    return 'a log source needs arguments for its start and its end, such as from and to.';
  // CLS's region and topic may also come from each alert.
  const filled = [
    ...(Object.keys(ROLES) as Role[]).map((role) => nameFor(tool, role)),
    ...(isClsSearch(tool) ? ['Region', 'TopicId'] : []),
  ];
  const missing = (tool.inputSchema.required ?? []).filter(
    (name) => !filled.includes(name) && !Object.hasOwn(pinned, name),
  );
  return missing.length ? `pin ${missing.join(' and ')}, which a log source cannot fill in.` : null;
}

interface Property {
  type?: string | string[];
  anyOf?: Property[];
  description?: string;
}

/** Python's servers write an optional argument as `anyOf` its type and null. */
const typesOf = ({ type = [], anyOf = [] }: Property): string[] => [type, ...anyOf.map(typesOf)].flat();

function timeFor(schema: unknown, time: number): string | number {
  const { description = '' } = schema as Property;
  const types = typesOf(schema as Property);
  if (types.includes('string') && !types.includes('integer') && !types.includes('number'))
    return new Date(time).toISOString();
  return /\bseconds\b/i.test(description) && !/milli|\bms\b|毫秒/i.test(description) ? Math.floor(time / 1000) : time;
}

/** Builds a search's arguments under the tool's own names. The time range always overrides a pinned one. */
export function logArguments(tool: Tool, pinned: Arguments, query: string, range: Range, limit: number): Arguments {
  const properties = tool.inputSchema.properties ?? {};
  const from = nameFor(tool, 'from');
  const to = nameFor(tool, 'to');
  if (!from || !to) throw new Error(`${tool.name} has no arguments for a start and an end, so it is no log source.`);
  const queryName = nameFor(tool, 'query');
  const limitName = nameFor(tool, 'limit');
  return {
    ...(queryName && { [queryName]: query }),
    ...pinned,
    ...(limitName && { [limitName]: limit }),
    [from]: timeFor(properties[from], range.from),
    [to]: timeFor(properties[to], range.to - 1),
  };
}

/** Gives the most records that one search asks for: 100, or fewer if the tool's schema or a pinned argument says so. */
export function limitOf(tool: Tool, pinned: Arguments): number {
  const name = nameFor(tool, 'limit') ?? '';
  const { maximum } = (tool.inputSchema.properties?.[name] ?? {}) as { maximum?: number };
  return Math.max(1, Math.min(MAX_LIMIT, maximum ?? MAX_LIMIT, Number(pinned[name]) || MAX_LIMIT));
}
