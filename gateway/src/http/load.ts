import { Transform, type Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { InquestError } from '@inquest/contracts';
import { Config } from '@inquest/runtime';

/** A body is copied several times on its way to a service, so this bounds memory at a few times as much. */
const MAX_BODY_BYTES = 128 * 2 ** 20;
/** The limit on requests already bounds these, so uploads never crowd out an ordinary alert. */
const SMALL_BODY_BYTES = 64 * 1024;
/** The share of the requests that callers with no key or session may hold. */
const STRANGERS_SHARE = 0.25;

// Alertmanager drops a notification on any 4xx, so load is shed with 503 and not 429.
const overloaded = (): InquestError => new InquestError('UNAVAILABLE', 'Inquest is overloaded. Try again.');

class Allowance {
  private taken = 0;

  constructor(private readonly size: number) {}

  /** Gives a function that takes from the allowance, until this reply is over. */
  heldBy({ raw }: FastifyReply): (amount: number) => boolean {
    let held = 0;
    raw.once('close', () => (this.taken -= held));
    return (amount) => {
      // What a caller who has already left took would never be given back.
      if (raw.closed || this.taken + amount > this.size) return false;
      held += amount;
      this.taken += amount;
      return true;
    };
  }
}

/** Refuses requests past what one gateway can hold, so that those it took still finish. */
@Injectable()
export class Load {
  private readonly requests: Allowance;
  private readonly strangers: Allowance;
  private readonly bytes = new Allowance(MAX_BODY_BYTES);

  constructor({ env }: Config) {
    this.requests = new Allowance(env.INQUEST_MAX_REQUESTS);
    this.strangers = new Allowance(Math.ceil(env.INQUEST_MAX_REQUESTS * STRANGERS_SHARE));
  }

  admitRequest(reply: FastifyReply): void {
    if (!this.requests.heldBy(reply)(1)) throw overloaded();
  }

  admitStranger(reply: FastifyReply): void {
    if (!this.strangers.heldBy(reply)(1)) throw overloaded();
  }

  /** A body that declares no length is counted as it comes. */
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
    // Fastify stops listening once it has refused a body, and an unheard error would end the process.
    return body.pipe(counter.on('error', () => undefined));
  }
}
