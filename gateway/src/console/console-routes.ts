import { stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import serveFiles from '@fastify/static';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { InquestError } from '@inquest/contracts';
import { packageRoot } from '@inquest/db';

/** An MCP client that meets a page under /.well-known takes it for a broken OAuth server. */
const NOT_PAGES = /^\/(v\d+|api\/v\d+|assets|auth|mcp|\.well-known)(\/|$)/;

function noRoute({ method, url }: FastifyRequest): InquestError {
  return new InquestError(
    'NOT_FOUND',
    `There is no route ${method} ${url.split('?')[0]!.slice(0, 200)}. /docs lists them.`,
  );
}

/** The built web app, and the answer to every address that nothing else has. */
@Injectable()
export class ConsoleRoutes {
  private readonly root = join(packageRoot(), 'dist/web');

  async mount(server: FastifyInstance): Promise<void> {
    await server.register(serveFiles, { root: this.root, serve: false, cacheControl: false, suppressWarning: true });
    server.all<{ Params: { '*': string } }>('/*', {
      async onRequest(request) {
        if (request.method !== 'GET' && request.method !== 'HEAD') throw noRoute(request);
      },
      handler: async (request, reply) => {
        const path = posix.normalize(`/${request.params['*']}`);
        const file = (await this.has(path)) ? path : '/index.html';
        if (file !== path && NOT_PAGES.test(path)) throw noRoute(request);
        if (!(await this.has(file)))
          throw new InquestError('NOT_FOUND', 'The console is not built. Run `npm run build`.');
        // The build names each asset by its content.
        const caching = file.startsWith('/assets/') ? 'public, max-age=31536000, immutable' : 'no-cache';
        return reply.header('cache-control', caching).sendFile(file);
      },
    });
  }

  private async has(path: string): Promise<boolean> {
    return (await stat(join(this.root, path)).catch(() => null))?.isFile() ?? false;
  }
}
