import { chownSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from 'pg';
import { requirePrograms, run, unprivilegedUser } from '@inquest/programs';
import type { Daemon, Site } from '../site';
import type { Undo } from '../site';
import { startExporter } from './exporters';

async function open(host: string, user: string, database: string): Promise<Client> {
  const client = new Client({ host, port: 5432, user, database }).on('error', () => undefined);
  await client.connect();
  return client;
}

async function execute(client: Client, statements: string): Promise<void> {
  await client.query(statements).finally(() => client.end());
}

export class Postgres {
  constructor(
    readonly daemon: Daemon,
    private readonly host: string,
    private readonly database: string,
  ) {}

  /** Runs statements as the superuser. */
  async sql(statements: string): Promise<void> {
    await execute(await open(this.host, 'postgres', this.database), statements);
  }

  /** Runs statements as the application's user, and leaves the session open. */
  async hold(statements: string): Promise<Undo> {
    const client = await open(this.host, 'app', this.database);
    await client.query(statements);
    return () => client.end();
  }
}

/** Starts Postgres on port 5432 of a host, and its exporter on 9187. The user `app` owns `database` and its `schema`. */
export async function startPostgres(site: Site, host: string, database: string, schema: string): Promise<Postgres> {
  const { postgres } = await requirePrograms('postgres');
  const address = `${host}:5432`;
  const folder = site.folder(address);
  const user = await unprivilegedUser();
  if (user) chownSync(folder, user.uid, user.gid);
  const initdb = join(dirname(postgres), 'initdb');
  await run(initdb, ['-D', folder, '-U', 'postgres', '-A', 'trust', '--no-sync'], { ...user, cwd: '/' });
  const settings = [
    `listen_addresses=${host}`,
    'unix_socket_directories=',
    'max_connections=60',
    'fsync=off',
    'jit=off',
    'max_parallel_workers_per_gather=0',
    'shared_buffers=256MB',
  ];
  const daemon = await site.run({
    address,
    command: postgres,
    args: ['-D', folder, ...settings.flatMap((setting) => ['-c', setting])],
    user,
    stopSignal: 'INT',
    isReady: async () => execute(await open(host, 'postgres', 'postgres'), 'SELECT 1').then(() => true),
  });
  for (const statement of ['CREATE USER app', `CREATE DATABASE ${database} OWNER app`]) {
    await execute(await open(host, 'postgres', 'postgres'), statement);
  }
  await execute(await open(host, 'app', database), schema);
  const server = new Postgres(daemon, host, database);
  await server.sql('VACUUM ANALYZE');
  await startExporter(site, 'postgres', `${host}:9187`, {
    env: { DATA_SOURCE_NAME: `postgresql://postgres@${address}/${database}?sslmode=disable` },
  });
  return server;
}
