import { Injectable } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { VERSION } from '../version';
import { openApi } from './openapi';
import { referencePage } from './reference-page';

@Injectable()
export class ReferenceRoutes {
  private json?: string;
  private page?: string;

  mount(server: FastifyInstance): void {
    server.get('/openapi.json', (_request, reply) =>
      reply.type('application/json').send((this.json ??= JSON.stringify(openApi(VERSION)))),
    );
    server.get('/docs', (_request, reply) =>
      reply.type('text/html; charset=utf-8').send((this.page ??= referencePage(openApi(VERSION)))),
    );
  }
}
