import type { z } from 'zod';
import { type ConnectorKind, InquestError } from '@inquest/contracts';
import { connectors } from '../connectors';
import type { Connector } from '../tool/connector';
import { mcpKinds, type McpKind } from '../mcp/kinds';

export type Kind = { settings: z.ZodType } & ({ mcp: true; proxy: McpKind } | { mcp: false; connector: Connector });

export const kindNames = (): string[] => [...Object.keys(connectors), ...Object.keys(mcpKinds)];

const hasConnector = (name: string): name is ConnectorKind => Object.hasOwn(connectors, name);

export async function loadKind(name: string): Promise<Kind> {
  const proxy = Object.hasOwn(mcpKinds, name) ? mcpKinds[name] : undefined;
  if (proxy) return { mcp: true, proxy, settings: proxy.settings };
  if (!hasConnector(name)) throw new InquestError('INVALID_INPUT', `kind: must be one of ${kindNames().join(', ')}.`);
  const connector = await connectors[name]();
  return { mcp: false, connector, settings: connector.settings };
}
