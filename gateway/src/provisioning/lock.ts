import { Client } from 'pg';
import { takeTurn } from '@inquest/db';
import { following } from '@inquest/egress';

/** A frozen gateway loses the lock after this long. */
const LOCK_TIMEOUT = '10min';

/**
 * Runs `work` while no other gateway does, and aborts its signal if the lock is lost. The lock has its own connection,
 * because it is held across calls to services, for much longer than the pool lets a transaction sit idle.
 */
export async function withProvisioningLock<Result>(
  databaseUrl: string,
  stopping: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const lost = new AbortController();
  const client = new Client({ connectionString: databaseUrl, connectionTimeoutMillis: 15_000, keepAlive: true });
  client.on('error', (error) => lost.abort(error));
  const { signal, release } = following(stopping, lost.signal);
  const disconnect = (): void => void client.end();
  try {
    await client.connect();
    stopping.throwIfAborted();
    stopping.addEventListener('abort', disconnect);
    await client.query(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = '${LOCK_TIMEOUT}'`);
    await takeTurn({ query: async (text, values) => (await client.query(text, values)).rows }, 'provisioning');
    // From here on, a call in flight finishes before the next gateway looks at what exists.
    stopping.removeEventListener('abort', disconnect);
    return await work(signal);
  } finally {
    release();
    stopping.removeEventListener('abort', disconnect);
    disconnect();
  }
}
