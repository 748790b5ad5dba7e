import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from 'pg';
import { freePort, startServer, unprivilegedUser } from '@inquest/programs';
import { requirePrograms } from '../programs';

/** The real PgBouncer in transaction mode, with this many sessions on one database, and otherwise its defaults. */
export async function startPgBouncer(
  databaseUrl: string,
  sessions: number,
): Promise<{ url: string; stop(): Promise<void> }> {
  const { pgbouncer } = await requirePrograms('pgbouncer');
  const postgres = new URL(databaseUrl);
  const port = await freePort();
  const url = Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${port}` }).href;
  const folder = mkdtempSync(join(tmpdir(), 'inquest-pgbouncer-'));
  chmodSync(folder, 0o755);
  const settings = [
    '[databases]',
    `${postgres.pathname.slice(1)} = host=${postgres.hostname} port=${postgres.port || 5432}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = md5',
    'auth_file = users.txt',
    'pool_mode = transaction',
    `default_pool_size = ${sessions}`,
  ];
  writeFileSync(join(folder, 'pgbouncer.ini'), `${settings.join('\n')}\n`);
  writeFileSync(join(folder, 'users.txt'), `"${postgres.username}" "${decodeURIComponent(postgres.password)}"\n`);
  const server = await startServer({
    title: 'PgBouncer',
    command: pgbouncer,
    args: ['pgbouncer.ini'],
    cwd: folder,
    logFile: join(folder, 'log'),
    user: await unprivilegedUser(),
    isReady: async () => {
      const client = new Client(url);
      await client.connect();
      await client.end();
      return true;
    },
  });
  return { url, stop: () => server.stop().then(() => rmSync(folder, { recursive: true })) };
}
