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

const DESCRIPTION_TOKENS = 150;
/** OpenAI refuses more. */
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
  const toolbox: Toolbox = { definitions: [READ_EVIDENCE], byName: new Map(), omitted: 0 };
  const key = ({ access, connectionName, connectionId, name }: AvailableTool): string =>
    [access, connectionName, connectionId, name].join('\n');
  // A tool that takes nothing and belongs to a plan has already run.
  const useful = tools.filter(
    ({ stages, inputSchema }) => !stages.length || Object.keys(inputSchema.properties ?? {}).length,
  );
  let left = tokens - estimateTokens(READ_EVIDENCE);
  for (const tool of useful.sort((a, b) => (key(a) < key(b) ? -1 : 1))) {
    const stem =
      `${tool.connectionName.slice(0, 20)}_${tool.name}`
        .replace(/[^\w-]+/g, '_')
        .replace(/^[^a-z]+/i, '')
        .slice(0, 60) || 'tool';
    let name = stem;
    for (let copy = 2; toolbox.byName.has(name) || name === READ_EVIDENCE.name; copy++) name = `${stem}_${copy}`;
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
