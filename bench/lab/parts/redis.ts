import { Redis } from 'ioredis';
import { requirePrograms } from '@inquest/programs';
import { repeat } from '../disturbances';
import { type Daemon, hostAndPort, type Site } from '../site';
import type { Undo } from '../site';
import { startExporter } from './exporters';

const BUSY_SCRIPT = `
  local function now() local time = redis.call('TIME') return time[1] * 1000 + time[2] / 1000 end
  local deadline = now() + ARGV[1]
  while now() < deadline do for _ = 1, 100000 do end end`;

export class RedisServer {
  constructor(
    readonly daemon: Daemon,
    readonly client: Redis,
  ) {}

  /** Keeps it busy with one slow script after another. How long each takes depends on the machine. */
  runSlowScripts(): Undo {
    return repeat(600, () => this.client.eval(BUSY_SCRIPT, 0, 600));
  }

  /** Writes until it refuses, and keeps it that full. */
  fillMemory(): Undo {
    let bytes = 0;
    const stop = repeat(300, async () => (bytes = await this.client.setrange('export', bytes + 2_000_000, 'x')));
    return async () => {
      await stop();
      await this.client.del('export');
    };
  }
}

/** Starts Redis on port 6379 of a host, and its exporter on 9121. It keeps its keys over a restart. */
export async function startRedis(site: Site, host: string): Promise<RedisServer> {
  const { redis } = await requirePrograms('redis');
  const address = `${host}:6379`;
  const settings = { bind: host, dir: site.folder(address), maxmemory: '48mb', save: '86400 1' };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, ...value.split(' ')]);
  const daemon = await site.run({ address, command: redis, args });
  await startExporter(site, 'redis', `${host}:9121`, { args: [`--redis.addr=redis://${address}`] });
  const client = new Redis(hostAndPort(address)).on('error', () => undefined);
  site.atEnd(() => client.disconnect());
  return new RedisServer(daemon, client);
}
