import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { InquestError } from '@inquest/contracts';
import { Config } from '@inquest/runtime';

/** A body is copied several times on its way to a service, so this bounds memory at a few times as much. */
const MAX_BODY_BYTES = 128 * 2 ** 20;

// Alertmanager drops a notification on any 4xx, so load is shed with 503 and not 429.
const overloaded = (): InquestError => new InquestError('UNAVAILABLE', 'Inquest is overloaded. Try again.');

/** Refuses requests past what one gateway can hold, so that those it took still finish. */
@Injectable()
export class Load {
  private requests = 0;
  private bytes = 0;

  constructor(private readonly config: Config) {}

  admitRequest({ raw }: FastifyReply): void {
    if (this.requests >= this.config.env.INQUEST_MAX_REQUESTS) throw overloaded();
    if (raw.closed) return;
    this.requests++;
    raw.once('close', () => this.requests--);
  }

  admitBody({ raw, request }: FastifyReply): void {
    const { 'content-length': length = 0, 'transfer-encoding': chunked } = request.headers;
    // A caller that left while its key was looked up has had its `close` already.
    if (raw.closed || !(chunked || Number(length))) return;
    const bytes = Math.min(chunked ? Infinity : Number(length), request.routeOptions.bodyLimit);
    if (this.bytes > 0 && this.bytes + bytes > MAX_BODY_BYTES) throw overloaded();
    this.bytes += bytes;
    raw.once('close', () => (this.bytes -= bytes));
  }
}
