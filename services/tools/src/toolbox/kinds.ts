import type { z } from 'zod';
import { InquestError } from '@inquest/contracts';
import { connectors } from '../connectors';
import type { Connector } from '../tool/connector';
import { mcpKinds, type McpKind } from '../mcp/kinds';

export type Kind = { settings: z.ZodType } & ({ mcp: true; proxy: McpKind } | { mcp: false; connector: Connector });

/**
 * The kinds that can say how things stood at a past time. The others show the present, so a backtest leaves them out.
 */
export const KINDS_WITH_HISTORY = [
  'prometheus',
  'grafana',
  'loki',
  'elasticsearch',
  'opensearch',
  'cls',
  'jaeger',
  'tempo',
  'github',
  'gitlab',
];

export const kindNames = (): string[] => [...Object.keys(connectors), ...Object.keys(mcpKinds)];

export async function loadKind(name: string): Promise<Kind> {
  const proxy = Object.hasOwn(mcpKinds, name) ? mcpKinds[name] : undefined;
  if (proxy) return { mcp: true, proxy, settings: proxy.settings };
  const load = Object.hasOwn(connectors, name) ? connectors[name] : undefined;
  if (!load) throw new InquestError('INVALID_INPUT', `kind: must be one of ${kindNames().join(', ')}.`);
  const connector = await load();
  return { mcp: false, connector, settings: connector.settings };
}
