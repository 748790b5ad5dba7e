import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, RequestListener } from 'node:http';
import { freePort } from '@inquest/programs';
import { serveLocally, type LocalServer } from '../local-server';

type Arguments = Record<string, unknown>;

export interface ScriptedTool {
  name: string;
  description?: string;
  properties?: Record<string, object>;
  required?: string[];
  readOnly?: boolean;
  /** A string becomes text content. Anything else is the result itself. */
  answer(args: Arguments): unknown;
}

export interface ScriptedMcpServer extends LocalServer {
  /** Change these at any time. */
  tools: ScriptedTool[];
  calls: { name: string; arguments: Arguments }[];
  /** The headers of every HTTP request that it received. */
  headers: IncomingHttpHeaders[];
  /** The sessions that no client has ended. Only version 1 of the SDK has sessions. */
  sessions: Set<string>;
  /** Answers the next request with this status, as a proxy in front of it might. */
  refuseNext(status: number): void;
  /** Comes back on the same port, with no sessions. */
  restart(): Promise<void>;
}

const PAGE_SIZE = 2;
const IDENTITY = [{ name: 'scripted', version: '1.0.0' }, { capabilities: { tools: {} } }] as const;

interface Script {
  list(request: { params?: { cursor?: string } }): never;
  call(request: { params: { name: string; arguments?: Arguments } }): Promise<never>;
}

function scriptOf({ tools, calls }: Pick<ScriptedMcpServer, 'tools' | 'calls'>): Script {
  return {
    list({ params }) {
      const start = Number(params?.cursor ?? 0);
      const page = tools
        .slice(start, start + PAGE_SIZE)
        .map(({ name, description, properties, required, readOnly }) => ({
          name,
          description,
          annotations: { readOnlyHint: readOnly },
          inputSchema: { type: 'object', properties, required },
        }));
      return {
        tools: page,
        nextCursor: start + PAGE_SIZE < tools.length ? String(start + PAGE_SIZE) : undefined,
      } as never;
    },
    async call({ params: { name, arguments: args = {} } }) {
      calls.push({ name, arguments: args });
      const tool = tools.find((each) => each.name === name);
      if (!tool) throw new Error(`There is no tool ${name}.`);
      const answer = await tool.answer(args);
      return (typeof answer === 'string' ? { content: [{ type: 'text', text: answer }] } : answer) as never;
    },
  };
}

/** It keeps sessions, and answers 404 for one that it does not know. */
async function firstMajor(script: Script, open: Set<string>): Promise<RequestListener> {
  const { Server } = await import('@modelcontextprotocol/sdk/server/index.js');
  const { StreamableHTTPServerTransport } = await import('@modelcontextprotocol/sdk/server/streamableHttp.js');
  const { CallToolRequestSchema, ListToolsRequestSchema } = await import('@modelcontextprotocol/sdk/types.js');
  const sessions = new Map<unknown, InstanceType<typeof StreamableHTTPServerTransport>>();
  return async (request, response) => {
    const id = request.headers['mcp-session-id'];
    if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (opened): void => {
        sessions.set(opened, transport);
        open.add(opened);
      },
      onsessionclosed: (closed): void => void open.delete(closed),
    });
    const server = new Server(...IDENTITY);
    server.setRequestHandler(ListToolsRequestSchema, script.list);
    server.setRequestHandler(CallToolRequestSchema, script.call);
    await server.connect(transport);
    return transport.handleRequest(request, response);
  };
}

async function secondMajor(script: Script): Promise<RequestListener> {
  const { toNodeHandler } = await import('@modelcontextprotocol/node');
  const { createMcpHandler, Server } = await import('@modelcontextprotocol/server');
  const handler = createMcpHandler(() => {
    const server = new Server(...IDENTITY);
    server.setRequestHandler('tools/list', script.list);
    server.setRequestHandler('tools/call', script.call);
    return server;
  });
  return toNodeHandler(handler);
}

/** Starts a Streamable HTTP server on version 1 or 2 of the official SDK. It lists two tools on each page. */
export async function startMcpServer(tools: ScriptedTool[], major: 1 | 2 = 2): Promise<ScriptedMcpServer> {
  const state: Pick<ScriptedMcpServer, 'tools' | 'calls' | 'headers' | 'sessions'> = {
    tools,
    calls: [],
    headers: [],
    sessions: new Set(),
  };
  const refusals: number[] = [];
  const listen = async (port: number): Promise<LocalServer> => {
    const handle = await (major === 1 ? firstMajor : secondMajor)(scriptOf(state), state.sessions);
    return serveLocally((request, response) => {
      state.headers.push(request.headers);
      const refusal = request.method === 'POST' ? refusals.shift() : undefined;
      if (refusal) response.writeHead(refusal).end();
      else handle(request, response);
    }, port);
  };
  // An ephemeral port could be given to another socket during a restart.
  let server = await listen(await freePort());
  return {
    ...state,
    url: `${server.url}/mcp`,
    refuseNext: (status) => void refusals.push(status),
    stop: () => server.stop(),
    async restart() {
      await server.stop();
      server = await listen(Number(new URL(server.url).port));
    },
  };
}
