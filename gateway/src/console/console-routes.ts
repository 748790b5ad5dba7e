import { stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import serveFiles from '@fastify/static';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { InquestError } from '@inquest/contracts';
import { packageRoot } from '@inquest/db';

/**
 * These paths get a 404, not the console. An MCP client would take a page under /.well-known for a broken OAuth server.
 */
const NOT_PAGES = /^\/(v\d+|api\/v\d+|assets|auth|mcp|\.well-known)(\/|$)/;

function noRoute({ method, url }: FastifyRequest): InquestError {
  const path = url.replace(/\?.*/s, '').slice(0, 200);
  return new InquestError('NOT_FOUND', `There is no route ${method} ${path}. /docs lists them.`);
}

/** Serves the built console, and answers every address that no other route matches. */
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
        // An asset's name contains a hash of its content, so it can be cached for ever.
        const caching = file.startsWith('/assets/') ? 'public, max-age=31536000, immutable' : 'no-cache';
        return reply.header('cache-control', caching).sendFile(file);
      },
    });
  }

  private async has(path: string): Promise<boolean> {
    return (await stat(join(this.root, path)).catch(() => null))?.isFile() ?? false;
  }
}
