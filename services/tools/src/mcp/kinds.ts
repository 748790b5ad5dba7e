import { z } from 'zod';
import type { ConnectionKind, ConnectorKind } from '@inquest/contracts';
import { given } from '@inquest/db';
import type { Connection } from '../connections/connection';
import { setting } from '../tool/connector';
import type { OfferedTool } from '../tool/offered-tool';
import { isClsSearch } from './log-arguments';
import { logSource } from './log-source';
import { allowedAmong } from './policies';
import { proxiedTool } from './proxied-tool';
import { textsOf } from './result';
import type { Definition, McpServer } from './server';

/** A kind of connection that is reached over MCP. */
export interface McpKind {
  settings: z.ZodType;
  offered(connection: Connection, definitions: Definition[], server: McpServer): OfferedTool[];
  test(connection: Connection, definitions: Definition[], server: McpServer, signal: AbortSignal): Promise<string>;
}

const transport = setting(z.enum(['auto', 'http', 'sse']).default('auto'), { en: 'Transport', zh: '传输方式' });

const mcp: McpKind = {
  settings: z.strictObject({ transport }),
  offered: ({ access, uiUrl }, definitions, server) =>
    allowedAmong(definitions, access.policies).map(([definition, policy]) =>
      policy.logSource
        ? logSource(definition, policy.pinned, server, uiUrl)
        : proxiedTool(definition, policy, server, uiUrl),
    ),
  async test({ access }, definitions) {
    const allowed = allowedAmong(definitions, access.policies);
    return `The server answered. Tools offered: ${definitions.length}. Allowed: ${allowed.length}.`;
  },
};

const CLS_CONSOLE = 'https://console.cloud.tencent.com/cls/search';

function searchLogIn(definitions: Definition[]): Definition {
  const found = definitions.find(({ tool }) => isClsSearch(tool));
  if (found) return found;
  throw new Error("This MCP server has no SearchLog tool like Tencent CLS's. Add it as an MCP connection instead.");
}

/** Choosing this kind allows `SearchLog`, and none of the server's other tools. */
const cls: McpKind = {
  settings: z.strictObject({
    region: setting(z.string().min(1).max(100).optional(), { en: 'Region', zh: '地域' }),
    topicId: setting(z.string().min(1).max(200).optional(), { en: 'Topic ID', zh: '日志主题 ID' }),
    transport,
  }),
  offered: ({ settings, uiUrl }, definitions, server) => [
    logSource(
      searchLogIn(definitions),
      given({ Region: settings.region, TopicId: settings.topicId }),
      server,
      uiUrl ?? CLS_CONSOLE,
    ),
  ],
  async test({ settings: { region, topicId } }, definitions, server, signal) {
    const searchLog = searchLogIn(definitions);
    if (!region || !topicId)
      return 'The server has SearchLog. Alerts must name the region and the topic that are not set here.';
    const args = { Region: region, TopicId: topicId, From: Date.now() - 60_000, To: Date.now(), Query: '*', Limit: 1 };
    const result = await server.call(searchLog, args, 'read', signal);
    if (result.isError) throw new Error(textsOf(result).join(' '));
    return 'The topic can be searched.';
  },
};

export const mcpKinds: Record<string, McpKind> = { mcp, cls } satisfies Record<
  Exclude<ConnectionKind, ConnectorKind>,
  McpKind
>;
