import { chownSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { Redis } from 'ioredis';
import { createConnection, type Connection } from 'mysql2/promise';
import { Client } from 'pg';
import { freePort, requireProgram, run, startServer, unprivilegedUser, type ServerOptions } from '@inquest/programs';
import { programs } from '../programs';
import { makeCertificate } from '../certificates';

/** A real server for one test, on 127.0.0.1. It allows few connections, so that a test can easily fill it. */
export interface TestDatabase<Session> {
  port: number;
  /** Signs in as the administrator. */
  open(): Promise<Session>;
  stop(): Promise<void>;
}

const host = '127.0.0.1';
const MAX_CONNECTIONS = 25;

const newFolder = (): string => mkdtempSync(join(tmpdir(), 'inquest-database-'));

async function serve(folder: string, options: Omit<ServerOptions, 'logFile'>): Promise<() => Promise<void>> {
  const server = await startServer({ ...options, logFile: join(folder, 'log') });
  return () => server.stop().then(() => rmSync(folder, { recursive: true }));
}

/** It offers TLS with the certificate `ca`, and asks everyone but `postgres` for a password. */
export async function startTestPostgres(
  maxConnections = MAX_CONNECTIONS,
): Promise<TestDatabase<Client> & { ca: string; openAs(application: string): Promise<Client> }> {
  const command = await requireProgram(programs.postgres);
  const [port, user, { cert, key }] = await Promise.all([freePort(), unprivilegedUser(), makeCertificate('postgres')]);
  const folder = newFolder();
  const data = join(folder, 'data');
  if (user) chownSync(folder, user.uid, user.gid);
  await run(join(dirname(command), 'initdb'), ['-D', data, '-U', 'postgres', '--no-sync'], { ...user, cwd: '/' });
  const access = 'host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n';
  for (const [name, content] of Object.entries({ 'server.crt': cert, 'server.key': key, 'pg_hba.conf': access })) {
    writeFileSync(join(data, name), content, { mode: 0o600 });
    if (user) chownSync(join(data, name), user.uid, user.gid);
  }
  const settings = [
    `listen_addresses=${host}`,
    `port=${port}`,
    `max_connections=${maxConnections}`,
    'unix_socket_directories=',
    'fsync=off',
    'ssl=on',
    'shared_preload_libraries=pg_stat_statements',
  ];
  const openAs = async (application: string): Promise<Client> => {
    const client = new Client({ host, port, user: 'postgres', application_name: application });
    await client.on('error', () => undefined).connect();
    return client;
  };
  const open = (): Promise<Client> => openAs('');
  const stop = await serve(folder, {
    title: 'Postgres',
    command,
    args: ['-D', data, ...settings.flatMap((setting) => ['-c', setting])],
    user,
    stopSignal: 'INT',
    isReady: async () => (await open()).end().then(() => true),
  });
  return { port, ca: cert, open, openAs, stop };
}

/** Makes a data folder whose `root` has no password, and gives the server's command, its client's and its arguments. */
export async function prepareMariaDb(
  data: string,
  temporary: string,
): Promise<{ command: string; client: string; args: string[] }> {
  const tool = (name: string): Promise<string> => requireProgram({ ...programs.mariadb, commands: [name] });
  const command = await tool('mariadbd');
  const unpacked = join(dirname(command), '../root/usr');
  const args = [
    '--no-defaults',
    ...(existsSync(unpacked) ? [`--basedir=${unpacked}`] : []),
    `--datadir=${data}`,
    `--tmpdir=${temporary}`,
    `--user=${userInfo().username}`,
  ];
  await run(await tool('mariadb-install-db'), [...args, '--auth-root-authentication-method=normal', '--skip-test-db']);
  return { command, client: await tool('mariadb'), args };
}

export async function startTestMariaDb(): Promise<TestDatabase<Connection>> {
  const folder = newFolder();
  const data = join(folder, 'data');
  mkdirSync(data);
  const [port, { command, args }] = await Promise.all([freePort(), prepareMariaDb(data, folder)]);
  const open = async (): Promise<Connection> =>
    (await createConnection({ host, port, user: 'root', multipleStatements: true })).on('error', () => undefined);
  const stop = await serve(folder, {
    title: 'MariaDB',
    command,
    args: [
      ...args,
      `--bind-address=${host}`,
      `--port=${port}`,
      `--socket=${join(folder, 'socket')}`,
      `--max-connections=${MAX_CONNECTIONS}`,
      '--performance-schema=ON',
      '--performance-schema-instrument=wait/lock/metadata/sql/mdl=ON',
    ],
    isReady: async () => (await open()).end().then(() => true),
  });
  return { port, open, stop };
}

export async function startTestRedis(): Promise<TestDatabase<Redis>> {
  const [port, command] = await Promise.all([freePort(), requireProgram(programs.redis)]);
  const folder = newFolder();
  const open = async (): Promise<Redis> => {
    const client = new Redis({ host, port, lazyConnect: true, retryStrategy: null });
    await client.on('error', () => undefined).connect();
    return client;
  };
  const stop = await serve(folder, {
    title: 'Redis',
    command,
    args: ['--bind', host, '--port', `${port}`, '--dir', folder, '--save', '', '--maxclients', `${MAX_CONNECTIONS}`],
    isReady: async () => (await open()).quit().then(() => true),
  });
  return { port, open, stop };
}
