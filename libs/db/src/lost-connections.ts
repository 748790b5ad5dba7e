import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, type Pool, type PoolClient } from 'pg';
import type { PooledClient } from './pooled-client';

const ASK_AFTER_MS = 2000;
/** This is longer than `statement_timeout`, so by then Postgres has answered any query that reached it. */
const GIVE_UP_MS = 35_000;
/** Leaves time for an answer that was already on its way when Postgres was asked. */
const GRACE_MS = 500;

type Internals = PooledClient & { readyForQuery: boolean };

/**
 * After a failover, or when a firewall drops its state, a dead connection stays open and its query waits for many
 * minutes. So when a query is slow, this asks Postgres on a new connection whether it is still running the query.
 */
export function dropLostConnections(pool: Pool): void {
  let asking: Promise<number[]> | undefined;

  async function idleBackends(): Promise<number[]> {
    const client = new Client({ ...pool.options, connectionTimeoutMillis: ASK_AFTER_MS, query_timeout: ASK_AFTER_MS });
    try {
      await client.on('error', () => undefined).connect();
      const { rows } = await client.query<{ pid: number }>("SELECT pid FROM pg_stat_activity WHERE state LIKE 'idle%'");
      return rows.map(({ pid }) => pid);
    } catch {
      return [];
    } finally {
      void client.end();
    }
  }

  async function watch(client: Internals): Promise<void> {
    const socket = client.connection.stream as Socket;
    const traffic = (): number => socket.bytesRead + socket.bytesWritten;
    const before = traffic();
    const giveUpAt = Date.now() + GIVE_UP_MS - ASK_AFTER_MS;
    const isWaiting = (): boolean => !socket.destroyed && !client.readyForQuery && traffic() === before;
    for (; isWaiting(); await sleep(ASK_AFTER_MS, undefined, { ref: false })) {
      // A pooler does not say which backend has the query, so there only the time limit applies.
      const idle = client.ownsSession ? await (asking ??= idleBackends().finally(() => (asking = undefined))) : [];
      await sleep(GRACE_MS, undefined, { ref: false });
      if (isWaiting() && (idle.includes(client.processID) || Date.now() > giveUpAt)) socket.destroy();
    }
  }

  pool.on('connect', (pooled: PoolClient) => {
    const client = pooled as unknown as Internals;
    const socket = client.connection.stream as Socket;
    socket.setTimeout(ASK_AFTER_MS).on('timeout', () => void watch(client));
  });
}
