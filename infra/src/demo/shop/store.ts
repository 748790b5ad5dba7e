import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { answers, freePort, startServer } from '@inquest/programs';
import { newSecret } from '../../stores/data-folder';
import { startPostgres } from '../../stores/postgres';
import type { Keep } from '../keep';
import type { StoreFault } from './layout';

const SCHEMA = `
  CREATE TABLE stock (product int PRIMARY KEY, units int);
  INSERT INTO stock SELECT product, 100 FROM generate_series(1, 1000) product;
  CREATE TABLE charges (id serial PRIMARY KEY, cents int)`;

export interface ShopStore {
  /** Signs in as the shop, which cannot use the connections that are reserved for the superuser. */
  url: string;
  adminUrl: string;
  break(fault: StoreFault): Promise<unknown>;
}

async function openSession(url: string): Promise<Client> {
  const session = new Client(url).on('error', () => undefined);
  await session.connect();
  return session;
}

async function execute(url: string, statements: string): Promise<void> {
  const session = await openSession(url);
  await session.query(statements).finally(() => session.end());
}

/** Takes each connection as it comes free. The sessions end when the server does. */
function takeConnections(url: string, keep: Keep): void {
  let stopped = false;
  keep({ stop: () => (stopped = true) });
  void (async () => {
    while (!stopped) await openSession(url).catch(() => sleep(20));
  })();
}

/** Starts the shop's own Postgres, in a folder that is thrown away. */
export async function startStore(folder: string, keep: Keep): Promise<ShopStore> {
  mkdirSync(join(folder, 'run'));
  const server = keep(await startPostgres(folder, { throwaway: true, settings: { max_connections: '60' } }));
  const password = newSecret();
  await execute(server.url, `CREATE USER shop PASSWORD '${password}'`);
  await execute(server.url, 'CREATE DATABASE orders OWNER shop');
  const adminUrl = Object.assign(new URL(server.url), { pathname: '/orders' }).href;
  const url = Object.assign(new URL(adminUrl), { username: 'shop', password }).href;
  await execute(url, SCHEMA);

  const faults: Record<StoreFault, () => Promise<unknown>> = {
    lock: async () => (await openSession(url)).query('BEGIN; LOCK TABLE charges'),
    connections: async () => takeConnections(url, keep),
    down: () => server.stop(),
  };
  return { url, adminUrl, break: (fault) => faults[fault]() };
}

/** Starts the stock exporter, and gives its port. */
export async function startStoreExporter(
  command: string,
  store: ShopStore,
  folder: string,
  keep: Keep,
): Promise<number> {
  const port = await freePort();
  keep(
    await startServer({
      title: 'The Postgres exporter',
      command,
      args: [`--web.listen-address=127.0.0.1:${port}`],
      env: { DATA_SOURCE_NAME: `${store.adminUrl}?sslmode=disable` },
      logFile: join(folder, 'exporter.log'),
      isReady: () => answers(`http://127.0.0.1:${port}/metrics`),
    }),
  );
  return port;
}
