import { Transform, type Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { InquestError } from '@inquest/contracts';
import { Config } from '@inquest/runtime';

/** The total size of the bodies in flight. Each is copied several times, so memory peaks at a few times this. */
const MAX_BODY_BYTES = 128 * 2 ** 20;
/**
 * Bodies up to this size are not counted, so uploads never crowd out an ordinary alert. The limit on requests bounds
 * them.
 */
const SMALL_BODY_BYTES = 64 * 1024;
/** The share of the requests that callers with no key or session may hold. */
const ANONYMOUS_SHARE = 0.25;

// Alertmanager drops a notification on any 4xx, so load is shed with 503 and not 429.
const overloaded = (): InquestError => new InquestError('UNAVAILABLE', 'Inquest is overloaded. Try again.');

class Quota {
  private taken = 0;

  constructor(private readonly size: number) {}

  /** Returns a function that takes an amount from the quota. The amount is given back when the reply closes. */
  heldBy({ raw }: FastifyReply): (amount: number) => boolean {
    let held = 0;
    raw.once('close', () => (this.taken -= held));
    return (amount) => {
      // If the caller has already left, the amount would never be given back.
      if (raw.closed || this.taken + amount > this.size) return false;
      held += amount;
      this.taken += amount;
      return true;
    };
  }
}

/** Sheds load beyond what one gateway can hold, so that the requests it has accepted still finish. */
@Injectable()
export class Load {
  private readonly requests: Quota;
  private readonly anonymousRequests: Quota;
  private readonly bytes = new Quota(MAX_BODY_BYTES);

  constructor({ env }: Config) {
    this.requests = new Quota(env.INQUEST_MAX_REQUESTS);
    this.anonymousRequests = new Quota(Math.ceil(env.INQUEST_MAX_REQUESTS * ANONYMOUS_SHARE));
  }

  admitRequest(reply: FastifyReply): void {
    if (!this.requests.heldBy(reply)(1)) throw overloaded();
  }

  admitAnonymous(reply: FastifyReply): void {
    if (!this.anonymousRequests.heldBy(reply)(1)) throw overloaded();
  }

  /** Counts a body against the quota. A body with no Content-Length is counted as it arrives. */
  admitBody(reply: FastifyReply, body: Readable): Readable {
    const { headers, routeOptions } = reply.request;
    if (!headers['transfer-encoding']) {
      const length = Number(headers['content-length'] ?? 0);
      if (length > SMALL_BODY_BYTES && length <= routeOptions.bodyLimit && !this.bytes.heldBy(reply)(length))
        throw overloaded();
      return body;
    }
    const take = this.bytes.heldBy(reply);
    let received = 0;
    const counter = new Transform({
      transform(chunk: Buffer, _encoding, done) {
        received += chunk.length;
        done(received <= SMALL_BODY_BYTES || take(chunk.length) ? null : overloaded(), chunk);
      },
    });
    // Fastify stops listening once it has refused a body, and an error with no listener would end the process.
    return body.pipe(counter.on('error', () => undefined));
  }
}
