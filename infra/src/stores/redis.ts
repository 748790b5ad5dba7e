import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { freePort, requirePrograms } from '@inquest/programs';
import { newSecret, writePrivate } from './data-folder';
import { supervise, type Store } from './supervise';

async function acceptsPassword(port: number, password: string): Promise<boolean> {
  const socket = connect({ host: '127.0.0.1', port });
  try {
    socket.write(`AUTH ${password}\r\n`);
    const [reply] = await once(socket, 'data', { signal: AbortSignal.timeout(2000) });
    return String(reply).startsWith('+OK');
  } finally {
    socket.destroy();
  }
}

/** Starts a Redis that keeps nothing on disk, because whatever it holds is rebuilt from Postgres. */
export async function startRedis(dataFolder: string): Promise<Store> {
  const { redis } = await requirePrograms('redis');
  const port = await freePort();
  const password = newSecret();
  const cwd = join(dataFolder, 'run');
  const settings = [
    'bind 127.0.0.1',
    `port ${port}`,
    `requirepass ${password}`,
    'save ""',
    'appendonly no',
    'maxmemory-policy noeviction',
  ];
  // The settings go in a file, because any user could read the password on a command line.
  writePrivate(join(cwd, 'redis.conf'), `${settings.join('\n')}\n`);
  const stop = await supervise(dataFolder, {
    title: 'Redis',
    command: redis,
    args: ['redis.conf'],
    cwd,
    isReady: () => acceptsPassword(port, password),
  });
  return { url: `redis://:${password}@127.0.0.1:${port}`, stop };
}
