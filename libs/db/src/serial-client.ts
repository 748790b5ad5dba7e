import { Client } from 'pg';

const forget = (): void => undefined;

/**
 * Prisma asks for all the relations of a row at once, even in a transaction, which has one connection.
 * `pg` has deprecated its own queue, so the queries take turns here.
 */
export class SerialClient extends Client {
  private last: Promise<void> = Promise.resolve();

  // Its result is that of whichever of the overloads was called.
  override query(...args: unknown[]): never {
    const send = (): unknown => Reflect.apply(super.query, this, args);
    // Only the pool passes a callback, on a connection that it has borrowed for that one query.
    if (typeof args.at(-1) === 'function') return send() as never;
    const result = this.last.then(send);
    this.last = result.then(forget, forget);
    return result as never;
  }
}
