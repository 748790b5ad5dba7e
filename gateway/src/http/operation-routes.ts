import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { httpOperations, InquestError, type Caller, type HttpOperation, type UploadedFile } from '@inquest/contracts';
import { requirePermission } from '@inquest/rpc';
import { Authenticator, isIngestOnly } from '../credentials/authenticator';
import { Dispatcher, type Visit } from './dispatcher';
import { readInput } from './input';
import { Load } from './load';
import { RefusedSenders } from './refused-senders';

const PUBLIC_BODY_BYTES = 64 * 1024;
const ANONYMOUS: Caller = { workspaceId: '', userId: null, keyId: null, permissions: [], operator: false, via: 'api' };

function sendFile(reply: FastifyReply, { name, contentType, base64 }: UploadedFile): FastifyReply {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, '_');
  return reply
    .type(contentType)
    .header(
      'content-disposition',
      `attachment; filename="${name.replace(/[^\w.-]/g, '_')}"; filename*=UTF-8''${encoded}`,
    )
    .send(Buffer.from(base64, 'base64'));
}

/** Adds one route for each declared operation. */
@Injectable()
export class OperationRoutes {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly dispatcher: Dispatcher,
    private readonly load: Load,
    private readonly refusedSenders: RefusedSenders,
  ) {}

  mount(server: FastifyInstance): void {
    server.decorateRequest('visit');
    for (const operation of httpOperations()) {
      server.route({
        method: operation.method,
        url: operation.path.replace(/\{(\w+)\}/g, ':$1'),
        bodyLimit: operation.bodyLimit ?? (operation.permission === 'public' ? PUBLIC_BODY_BYTES : undefined),
        // Amazon SNS sends its password only after it has been asked for one.
        config: operation.body === 'raw' ? { challenge: 'Basic realm="Inquest"' } : {},
        // This runs before the body is read, so an unauthenticated caller cannot make the gateway buffer one.
        onRequest: async (request, reply) => {
          this.load.admitRequest(reply);
          request.visit = await this.admit(operation, request).catch(async (error: unknown) => {
            const refused = error instanceof InquestError && error.status < 500;
            if (refused && operation.name === 'ingestAlerts') await this.refusedSenders.note(request);
            throw error;
          });
          if (request.visit.caller === ANONYMOUS) this.load.admitAnonymous(reply);
        },
        preParsing: async (_request, reply, body) => this.load.admitBody(reply, body),
        handler: (request, reply) => this.answer(operation, request, reply),
      });
    }
  }

  private async admit({ name, permission, body, owner }: HttpOperation, request: FastifyRequest): Promise<Visit> {
    const isPublic = permission === 'public';
    if (isPublic && owner === 'gateway') this.authenticator.refuseCrossSite(request);
    const credential = await (isPublic
      ? this.authenticator.session(request)
      : this.authenticator.require(request, { webhook: body === 'raw' }));
    const caller = credential?.caller ?? ANONYMOUS;
    const visit = {
      requestId: request.id,
      address: request.ip,
      caller,
      sessionHash: caller.keyId ? undefined : credential?.hash,
    };
    try {
      requirePermission(name, caller);
      if (permission === 'signed-in' && isIngestOnly(caller))
        throw new InquestError('FORBIDDEN', 'This key can only send alerts.');
      return visit;
    } catch (refusal) {
      await this.dispatcher.auditRefusal(name, request.params as { id?: string }, visit);
      throw refusal;
    }
  }

  private async answer(operation: HttpOperation, request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { visit } = request;
    const json = await this.dispatcher.run(operation.name, await readInput(operation, request), visit);
    if (visit.cookie) this.authenticator.setCookie(reply, 'session', visit.cookie.token, visit.cookie.expiresAt);
    reply.status(operation.status ?? 200);
    if (operation.download) return sendFile(reply, JSON.parse(json) as UploadedFile);
    return reply.type('application/json; charset=utf-8').send(json);
  }
}

declare module 'fastify' {
  interface FastifyRequest {
    visit: Visit;
  }
}
