import { randomUUID } from 'node:crypto';
import cookie from '@fastify/cookie';
import type { DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { InquestError } from '@inquest/contracts';
import { isObserved, Log, type Config } from '@inquest/runtime';
import { ROUTES } from './gateway.module';
import { observeRequest } from './http/observe-request';
import { explain, sendProblem } from './http/problems';
import { securityHeaders } from './http/security-headers';

/** How long a caller may take to send a whole request. */
const REQUEST_MS = 120_000;

export async function createGateway(root: DynamicModule, config: Config): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    skipMiddie: true,
    genReqId: () => randomUUID(),
    requestTimeout: REQUEST_MS,
    trustProxy: config.env.INQUEST_TRUST_PROXY,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 16_384 },
    frameworkErrors: (_error: unknown, _request: unknown, reply: FastifyReply) =>
      sendProblem(reply, new InquestError('INVALID_INPUT', 'The address is malformed.')),
  });
  const options = { logger: false, abortOnError: false, bodyParser: false } as const;
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, options);
  const log = app.get(Log);
  const headers = securityHeaders(config.publicUrl);

  // Inside a plugin, these handlers take the place of Nest's own.
  adapter.getInstance().register(async (server) => {
    await server.register(cookie, { hook: false });
    // Bodies stay as bytes until their route reads them, so `curl -d` works without a Content-Type.
    server.removeAllContentTypeParsers();
    server.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes));
    if (isObserved()) server.addHook('onRequest', observeRequest);
    server.addHook('onRequest', (request, reply, done) => {
      reply.headers(headers).header('x-request-id', request.id);
      done();
    });
    server.setErrorHandler((error, request, reply) => sendProblem(reply, explain(error, request, log)));
    for (const routes of ROUTES) await app.get(routes).mount(server);
  });
  return app;
}
