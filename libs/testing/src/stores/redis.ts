import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { freePort, requirePrograms, startServer } from '@inquest/programs';
import { eventually } from '../eventually';

const PASSWORD = 'p@ss,word';
const SLOTS = 16_384;

export interface RedisServer {
  port: number;
  client: Redis;
  stop(): Promise<void>;
}

export interface RedisServers {
  /** The value for `REDIS_URL`. */
  url: string;
  /** The servers that hold data, which leaves out sentinels. */
  nodes: RedisServer[];
  stop(): Promise<unknown>;
}

/** A real Redis on loopback, with these lines in its configuration. `url` has its password. */
export async function startRedisServer(settings: string[] = []): Promise<RedisServer & { url: string }> {
  const { redis } = await requirePrograms('redis');
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'inquest-redis-'));
  const lines = ['bind 127.0.0.1', `port ${port}`, `requirepass ${PASSWORD}`, ...settings];
  const isSentinel = settings.some((line) => line.startsWith('sentinel'));
  writeFileSync(join(folder, 'redis.conf'), `${lines.join('\n')}\n`);
  const logFile = join(folder, 'log');
  const server = await startServer({
    title: 'Redis',
    command: redis,
    args: ['redis.conf', ...(isSentinel ? ['--sentinel'] : ['--save', ''])],
    cwd: folder,
    logFile,
    isReady: async () => /Ready to accept|\+monitor/.test(readFileSync(logFile, 'utf8')),
  });
  const client = new Redis({ host: '127.0.0.1', port, password: PASSWORD }).on('error', () => undefined);
  const stop = async (): Promise<void> => {
    client.disconnect();
    await server.stop();
    rmSync(folder, { recursive: true, force: true });
  };
  return { port, client, stop, url: urlOf('redis', [{ port }]) };
}

function urlOf(scheme: string, servers: { port: number }[]): string {
  return `${scheme}://:${encodeURIComponent(PASSWORD)}@${servers.map(({ port }) => `127.0.0.1:${port}`).join(',')}`;
}

const stopAll = (servers: RedisServer[]): Promise<unknown> => Promise.all(servers.map((server) => server.stop()));

/** Three primaries, which share the slots. */
export async function startRedisCluster(): Promise<RedisServers> {
  const nodes: RedisServer[] = [];
  for (let index = 0; index < 3; index++) {
    const busPort = await freePort();
    const node = await startRedisServer(['cluster-enabled yes', `cluster-port ${busPort}`]);
    const firstSlot = (share: number): number => Math.floor((SLOTS * share) / 3);
    await node.client.call('CLUSTER', 'ADDSLOTSRANGE', firstSlot(index), firstSlot(index + 1) - 1);
    for (const other of nodes) await other.client.call('CLUSTER', 'MEET', '127.0.0.1', node.port, busPort);
    nodes.push(node);
  }
  for (const { client } of nodes) await eventually(async () => (await client.cluster('INFO')).includes('state:ok'));
  return { url: urlOf('redis+cluster', nodes), nodes, stop: () => stopAll(nodes) };
}

/** A primary, its replica, and a sentinel that calls them `main`. The address also names a sentinel that is down. */
export async function startRedisSentinel(): Promise<RedisServers> {
  const primary = await startRedisServer([`masterauth ${PASSWORD}`, 'repl-diskless-sync-delay 0']);
  const replica = await startRedisServer([`masterauth ${PASSWORD}`, `replicaof 127.0.0.1 ${primary.port}`]);
  await eventually(async () => (await primary.client.info('replication')).includes('state=online'));
  const sentinel = await startRedisServer([
    `sentinel monitor main 127.0.0.1 ${primary.port} 1`,
    `sentinel auth-pass main ${PASSWORD}`,
    'sentinel down-after-milliseconds main 1000',
    'sentinel failover-timeout main 3000',
  ]);
  return {
    url: `${urlOf('redis+sentinel', [{ port: await freePort() }, sentinel])}/main`,
    nodes: [primary, replica],
    stop: () => stopAll([primary, replica, sentinel]),
  };
}
