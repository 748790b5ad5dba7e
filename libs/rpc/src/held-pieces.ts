import { InquestError } from '@inquest/contracts';
import type { BytesPiece, Pieces } from './bodies';

/**
 * Holds the pieces of large bodies on a server. They are not redacted yet, so they stay in memory and are never stored.
 */
export class HeldPieces {
  private readonly held = new Map<string, { content: string | Buffer; expiry: NodeJS.Timeout }>();

  get isEmpty(): boolean {
    return this.held.size === 0;
  }

  /** A piece that nobody has taken by the deadline of its call is dropped. */
  until(deadline: number): Pieces {
    return {
      put: async (id, text) => this.hold(id, text, deadline),
      take: async (id) => this.take(id) as string,
    };
  }

  /**
   * Writes a piece straight into the final buffer. Keeping pieces as text would grow V8's heap to several times their
   * size.
   */
  fill({ id, size, at, base64 }: BytesPiece, deadline: number): void {
    const whole = at === 0 ? Buffer.alloc(size) : this.takeBytes(id);
    whole.write(base64, at, 'base64');
    this.hold(id, whole, deadline);
  }

  takeBytes(id: string): Buffer {
    return this.take(id) as Buffer;
  }

  private hold(id: string, content: string | Buffer, deadline: number): void {
    const expiry = setTimeout(() => this.held.delete(id), deadline - Date.now()).unref();
    this.held.set(id, { content, expiry });
  }

  private take(id: string): string | Buffer {
    const piece = this.held.get(id);
    if (!piece) throw new InquestError('UNAVAILABLE', 'The body of this call has expired. Try again.');
    clearTimeout(piece.expiry);
    this.held.delete(id);
    return piece.content;
  }
}
