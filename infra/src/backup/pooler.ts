import { Client } from 'pg';
import { SetupError } from '@inquest/programs';

/** Detects a pooler in transaction mode: two clients that take turns share a session, or one is moved to another. */
async function sharesSessions(url: string): Promise<boolean> {
  const first = new Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  const second = new Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  const sessions = new Map([first, second].map((client) => [client, new Set<number>()]));
  try {
    await Promise.all([first.connect(), second.connect()]);
    // The order is irregular, because a pooler may hand out its sessions round robin.
    for (const client of [first, first, second, first, second, second, second, first]) {
      const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
      for (const { pid } of rows) sessions.get(client)?.add(pid);
    }
  } finally {
    await Promise.all([first.end(), second.end()]);
  }
  const seen = [...sessions.values()].flatMap((pids) => [...pids]);
  return seen.length > 2 || seen[0] === seen[1];
}

/**
 * `pg_dump` and `pg_restore` empty their session's `search_path`, and the next client to get it would find no table.
 */
export async function refuseSharedSessions(url: string): Promise<void> {
  if (await sharesSessions(url))
    throw new SetupError(
      "DATABASE_URL names a pooler in transaction mode, whose other clients would inherit the settings of pg_dump or pg_restore. For this command, set it to Postgres's own address.",
    );
}
