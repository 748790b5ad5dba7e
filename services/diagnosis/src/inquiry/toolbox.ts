import type { AvailableTool } from '@inquest/contracts';
import { cutToTokens, estimateTokens, type ToolDefinition } from '@inquest/llm';

export const READ_EVIDENCE: ToolDefinition = {
  name: 'read_evidence',
  description: 'Read a piece of evidence in full, or read on in a large result.',
  parameters: {
    type: 'object',
    properties: {
      evidence: { type: 'integer', description: '7 for E7' },
      offset: { type: 'integer', description: 'in characters' },
    },
    required: ['evidence'],
  },
};

export const DESCRIBE_ENTITY: ToolDefinition = {
  name: 'describe_entity',
  description: 'What a service, store or host is, what it depends on, and what depends on it.',
  parameters: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
};

const OWN_TOOLS = [READ_EVIDENCE, DESCRIBE_ENTITY];
const DESCRIPTION_TOKENS = 150;
/** OpenAI refuses a request with more tools than this. */
const MAX_TOOLS = 128;

export interface Toolbox {
  definitions: ToolDefinition[];
  /** Only these may be called: the whitelist, under the names that the model knows. */
  byName: Map<string, AvailableTool>;
  /** How many did not fit. */
  omitted: number;
}

/** Offers as many of the discovered tools as fit, in an order that is the same from run to run. */
export function toolboxOf(tools: AvailableTool[], tokens: number): Toolbox {
  const toolbox: Toolbox = { definitions: [...OWN_TOOLS], byName: new Map(), omitted: 0 };
  const key = ({ access, connectionName, connectionId, name }: AvailableTool): string =>
    [access, connectionName, connectionId, name].join('\n');
  // A planned tool that takes no arguments has already run, so it is not offered again.
  const useful = tools.filter(
    ({ stages, inputSchema }) => !stages.length || Object.keys(inputSchema.properties ?? {}).length,
  );
  let left = tokens - estimateTokens(OWN_TOOLS);
  // Each connection's first tool comes before any second one, so that even a small window offers every source.
  const turnOf = (tool: AvailableTool): number =>
    tool.access === 'write'
      ? useful.length
      : useful
          .filter(({ connectionId, access }) => connectionId === tool.connectionId && access === 'read')
          .indexOf(tool);
  const inTurns = useful.map((tool) => ({ tool, turn: turnOf(tool) }));
  inTurns.sort((a, b) => a.turn - b.turn || (key(a.tool) < key(b.tool) ? -1 : 1));
  for (const { tool } of inTurns) {
    const stem =
      `${tool.connectionName.slice(0, 20)}_${tool.name}`
        .replace(/[^\w-]+/g, '_')
        .replace(/^[^a-z]+/i, '')
        .slice(0, 60) || 'tool';
    let name = stem;
    for (let copy = 2; toolbox.byName.has(name) || OWN_TOOLS.some((own) => own.name === name); copy++)
      name = `${stem}_${copy}`;
    const { $schema: _dialect, ...parameters } = tool.inputSchema;
    const caution = tool.access === 'write' ? 'Changes things; a person must approve each call. ' : '';
    const definition = { name, description: caution + cutToTokens(tool.description, DESCRIPTION_TOKENS), parameters };
    if (estimateTokens(definition) > left || toolbox.definitions.length >= MAX_TOOLS) continue;
    left -= estimateTokens(definition);
    toolbox.definitions.push(definition);
    toolbox.byName.set(name, tool);
  }
  return { ...toolbox, omitted: useful.length - toolbox.byName.size };
}
