import { InquestError } from '@inquest/contracts';
import type { Pieces } from './bodies';

/** A server's pieces of large bodies. They are not redacted yet, so they stay in memory and are never stored. */
export class HeldPieces {
  private readonly held = new Map<string, { text: string; expiry: NodeJS.Timeout }>();

  get isEmpty(): boolean {
    return this.held.size === 0;
  }

  /** A piece that nobody has taken by the deadline of its call is dropped. */
  until(deadline: number): Pieces {
    return {
      put: async (id, text) => {
        const expiry = setTimeout(() => this.held.delete(id), deadline - Date.now()).unref();
        this.held.set(id, { text, expiry });
      },
      take: async (id) => {
        const piece = this.held.get(id);
        if (!piece) throw new InquestError('UNAVAILABLE', 'The body of this call has expired. Try again.');
        clearTimeout(piece.expiry);
        this.held.delete(id);
        return piece.text;
      },
    };
  }
}
