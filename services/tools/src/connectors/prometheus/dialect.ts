import { LRUCache } from 'lru-cache';
import { EgressError } from '@inquest/egress';

const GOOGLE_OR_AZURE = /\/projects\/[^/]+\/location\/global\/prometheus\b|^[^?]*\.prometheus\.monitor\.azure\./;
const REFUSES_EXTRAS = /latency_offset|nocache|limit_per_metric|metric name only supports? equality/i;

/** Behind a proxy the address shows nothing, so such a server is known by its first refusal. */
const learnt = new LRUCache<string, true>({ max: 1000 });

/** Google and Azure select a metric only by its exact name, and Google refuses any parameter that it does not know. */
export const isStrict = (url: string): boolean => GOOGLE_OR_AZURE.test(url) || learnt.has(url);

/** Whether this error shows the server to be strict, which is then remembered. */
export function showsStrictness(url: string, error: unknown): boolean {
  const reply = error instanceof EgressError ? error.reply : undefined;
  if (!reply || ![400, 501].includes(reply.status) || !REFUSES_EXTRAS.test(reply.body)) return false;
  learnt.set(url, true);
  return true;
}
