import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  McpServer,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { parseLogQuery, type LogRecord } from './log-query';

const KEPT_LINES = 50_000;

export const LOG_TOPIC = { region: 'local', topicId: 'shop' };

const searchLog = z.object({
  Region: z.string(),
  TopicId: z.string(),
  From: z.number().describe('Start, in milliseconds since 1970'),
  To: z.number().describe('End, in milliseconds since 1970'),
  Query: z.string().describe('Words, "phrases" and field:value, with AND, OR, NOT and brackets; * for every line'),
  Sort: z.enum(['asc', 'desc']).default('desc'),
  Limit: z.number().int().min(1).max(1000).default(10),
});

interface Line {
  time: number;
  record: LogRecord;
}

function search(lines: Line[], { Region, TopicId, From, To, Query, Sort, Limit }: z.infer<typeof searchLog>): object[] {
  if (Region !== LOG_TOPIC.region || TopicId !== LOG_TOPIC.topicId) {
    throw new Error(`There is no topic ${TopicId} in region ${Region}.`);
  }
  const matches = parseLogQuery(Query);
  return lines
    .filter(({ time, record }) => time >= From && time <= To && matches(record))
    .sort((a, b) => (Sort === 'asc' ? a.time - b.time : b.time - a.time))
    .slice(0, Limit)
    .map(({ time, record }) => ({ Time: time, Source: '127.0.0.1', LogJson: JSON.stringify(record) }));
}

export interface LogServer {
  url: string;
  add(jsonLine: string): void;
  stop(): Promise<void>;
}

/** Keeps the shop's recent log lines, and serves them over MCP as Tencent CLS's server would. */
export async function startLogServer(): Promise<LogServer> {
  const lines: Line[] = [];
  const mcp = createMcpHandler(() => {
    const server = new McpServer({ name: 'shop-logs', version: '1.0.0' });
    server.registerTool(
      'SearchLog',
      { description: "Searches the shop's logs.", inputSchema: searchLog, annotations: { readOnlyHint: true } },
      (request) => ({ content: [{ type: 'text', text: JSON.stringify(search(lines, request)) }] }),
    );
    return server;
  });
  const handle = toNodeHandler({
    fetch: async (request) => hostHeaderValidationResponse(request, localhostAllowedHostnames()) ?? mcp.fetch(request),
  });
  const http = createServer((request, response) => void handle(request, response)).listen(0, '127.0.0.1');
  await once(http, 'listening');

  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    add(jsonLine) {
      const record = JSON.parse(jsonLine) as LogRecord;
      lines.push({ time: Date.parse(record.time as string), record });
      if (lines.length > KEPT_LINES) lines.splice(0, KEPT_LINES / 10);
    },
    async stop() {
      http.close().closeAllConnections();
      await once(http, 'close');
    },
  };
}
