import type { OutgoingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { InquestError } from '@inquest/contracts';
import { toStorable } from '@inquest/redaction';
import { requirePermission } from '@inquest/rpc';
import { Authenticator } from '../credentials/authenticator';
import { Streams } from './streams';

const HEADERS = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-store, no-transform',
  // Without this, nginx holds events back until its buffer fills.
  'x-accel-buffering': 'no',
  // A socket left open after its stream would hold up a gateway that is stopping.
  connection: 'close',
};

@Injectable()
export class StreamRoute {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly streams: Streams,
  ) {}

  mount(server: FastifyInstance): void {
    server.get<{ Params: { id: string } }>(
      '/v1/diagnostics/:id/stream',
      { exposeHeadRoute: false },
      async (request, reply) => {
        const credential = await this.authenticator.require(request);
        requirePermission('getDiagnostic', credential.caller);
        const lastEventId = String(request.headers['last-event-id'] || 0);
        if (!/^\d{1,15}$/.test(lastEventId))
          throw new InquestError('INVALID_INPUT', 'Last-Event-ID must be a whole number.');
        const diagnostic = await this.streams.admit(credential.caller, toStorable(request.params.id));
        const after = Math.min(Number(lastEventId), diagnostic.lastSequence);
        // A 204 is how a server tells EventSource not to reconnect.
        if (diagnostic.settled && after === diagnostic.lastSequence) return reply.status(204).send();
        reply.hijack();
        reply.raw.writeHead(200, { ...reply.getHeaders(), ...HEADERS } as OutgoingHttpHeaders).write(':\n\n');
        this.streams.open(credential, diagnostic, after, reply.raw);
      },
    );
  }
}
