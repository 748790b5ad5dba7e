import { once } from 'node:events';
import { Writable } from 'node:stream';
import type { McpServer } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { can, InquestError, operations, type Permission } from '@inquest/contracts';
import { Config, Log } from '@inquest/runtime';
import { Authenticator } from '../credentials/authenticator';
import { Credentials, type Credential } from '../credentials/credentials';
import { Dispatcher, type Visit } from '../http/dispatcher';
import { parseJson } from '../http/json-body';
import { Load } from '../http/load';
import { explain } from '../http/problems';
import { Streams } from '../stream/streams';
import { VERSION } from '../version';
import { TOOLS, type ToolContext } from './tools';

/** JSON-RPC's code for a body that is not JSON. */
const PARSE_ERROR = -32700;

/** Serves Inquest as an MCP server. It keeps no session, so any replica can answer any request. */
@Injectable()
export class McpRoute {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly credentials: Credentials,
    private readonly dispatcher: Dispatcher,
    private readonly streams: Streams,
    private readonly load: Load,
    private readonly config: Config,
    private readonly log: Log,
  ) {}

  mount(server: FastifyInstance): void {
    const admitted = new WeakMap<FastifyRequest, Credential>();
    server.all('/mcp', {
      onRequest: async (request, reply) => {
        this.load.admitRequest(reply);
        this.refuseOtherOrigins(request);
        admitted.set(request, await this.authenticator.requireKey(request));
      },
      preParsing: async (_request, reply, body) => this.load.admitBody(reply, body),
      handler: (request, reply) => {
        const credential = admitted.get(request);
        if (!credential) throw new Error('An MCP request reached its handler without being authenticated.');
        return this.answer(credential, request, reply);
      },
    });
  }

  /** MCP requires this check against DNS rebinding, in which the request's Host header cannot be trusted. */
  private refuseOtherOrigins({ headers: { origin } }: FastifyRequest): void {
    if (origin && origin !== new URL(this.config.publicUrl).origin)
      throw new InquestError('FORBIDDEN', 'A web page may call /mcp only from INQUEST_PUBLIC_URL.');
  }

  private async answer(credential: Credential, request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
    let body: unknown;
    try {
      body = request.body ? parseJson(request.body as Buffer) : undefined;
    } catch (error) {
      const { status, message } = error as InquestError;
      return reply.status(status).send({ jsonrpc: '2.0', id: null, error: { code: PARSE_ERROR, message } });
    }
    const [sdk, { toNodeHandler }] = await Promise.all([
      import('@modelcontextprotocol/server'),
      import('@modelcontextprotocol/node'),
    ]);
    const create = (): McpServer =>
      new sdk.McpServer({ name: 'inquest', version: VERSION }, { capabilities: { tools: { listChanged: false } } });
    // The tools never change, and a subscription would outlive its key.
    const handler = sdk.createMcpHandler(() => this.withTools(create(), credential, request, reply), {
      maxSubscriptions: 0,
      onerror: (err) => this.log.warn({ err, requestId: request.id }, 'An MCP request failed'),
    });
    for (const [name, value] of Object.entries(reply.hijack().getHeaders())) {
      if (value !== undefined) reply.raw.setHeader(name, value);
    }
    return toNodeHandler(handler)(request.raw, reply.raw, body);
  }

  private withTools(
    server: McpServer,
    credential: Credential,
    request: FastifyRequest,
    reply: FastifyReply,
  ): McpServer {
    const context = this.contextFor(credential, request, reply);
    for (const [name, { description, needs, writes = false, input, run }] of Object.entries(TOOLS)) {
      if (!can(credential.caller, operations[needs].permission as Permission)) continue;
      const annotations = { readOnlyHint: !writes, destructiveHint: false };
      server.registerTool(name, { description, inputSchema: input, annotations }, async (given) => {
        try {
          const result = (await run(given, context)) as Record<string, unknown>;
          return { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: result };
        } catch (err) {
          const { code, message } = explain(err, request, this.log);
          return { content: [{ type: 'text', text: `${code}: ${message}` }], isError: true };
        }
      });
    }
    return server;
  }

  private contextFor(credential: Credential, request: FastifyRequest, reply: FastifyReply): ToolContext {
    const visit: Visit = { requestId: request.id, address: request.ip, caller: credential.caller };
    return {
      call: async (name, input) => JSON.parse(await this.dispatcher.run(name, input, visit)),
      waitUntilSettled: async (id, ms) => {
        const diagnostic = await this.streams.admit(credential.caller, id);
        const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
        const timer = setTimeout(() => nowhere.destroy(), ms);
        reply.raw.once('close', () => nowhere.destroy());
        this.streams.open(credential, diagnostic, diagnostic.lastSequence, nowhere);
        await once(nowhere, 'close');
        clearTimeout(timer);
        const now = await this.credentials.find(credential.hash);
        if (!now) throw new InquestError('UNAUTHENTICATED', 'This API key was revoked while it waited.');
        visit.caller = now.caller;
      },
    };
  }
}
