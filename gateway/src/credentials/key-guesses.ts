import { LRUCache } from 'lru-cache';
import { InquestError } from '@inquest/contracts';
import { networkOf } from './network';
import { hashOf } from './tokens';

/** Keys that Inquest makes are longer, and cannot be guessed. Only INQUEST_ADMIN_KEY can be this short. */
const GUESSABLE_BELOW = 32;
const GUESSES = 100;
const WINDOW_MS = 15 * 60_000;

/** Limits how many different short keys an address may try. A sender that repeats one wrong key counts once. */
export class KeyGuesses {
  private readonly tried = new LRUCache<string, Set<string>>({ max: 10_000, ttl: WINDOW_MS });

  /** Call this before the key is looked up, so that a correct guess past the limit is refused like a wrong one. */
  count(key: string, address: string): void {
    if (key.length >= GUESSABLE_BELOW) return;
    const network = networkOf(address);
    const tried = this.tried.get(network) ?? new Set<string>();
    if (!tried.size) this.tried.set(network, tried);
    const hash = hashOf(key);
    if (tried.size < GUESSES) tried.add(hash);
    if (tried.has(hash)) return;
    const retryAfterSeconds = Math.ceil(this.tried.getRemainingTTL(network) / 1000);
    throw new InquestError('RATE_LIMITED', 'Too many wrong keys from this address.', { retryAfterSeconds });
  }
}
