import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { Pool } from 'pg';
import { createDataFolder, startPostgres, startRedis } from '@inquest/infra';
import { eventually } from '@inquest/testing';

/** A Postgres and a Redis that belong to one run, and come back by themselves when they die. */
export class Stores {
  private readonly pool: Pool;

  private constructor(
    readonly folder: string,
    readonly postgresUrl: string,
    readonly redisUrl: string,
    private readonly stopServers: () => Promise<unknown>,
  ) {
    this.pool = new Pool({ connectionString: postgresUrl, max: 3 }).on('error', () => undefined);
  }

  static async start(): Promise<Stores> {
    const folder = mkdtempSync(join(tmpdir(), 'inquest-faults-'));
    createDataFolder(folder);
    const [postgres, redis] = await Promise.all([startPostgres(folder, { throwaway: true }), startRedis(folder)]);
    return new Stores(folder, postgres.url, redis.url, () => Promise.all([postgres.stop(), redis.stop()]));
  }

  /** Waits out a restart. */
  sql<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return eventually(async () => (await this.pool.query(text, values)).rows ?? []);
  }

  redis(command: string, ...args: string[]): Promise<string> {
    return eventually(async () => {
      const client = new Redis(this.redisUrl, { retryStrategy: () => null }).on('error', () => undefined);
      return String(await client.call(command, ...args).finally(() => client.disconnect()));
    });
  }

  async restart(store: 'postgres' | 'redis', signal: NodeJS.Signals): Promise<void> {
    const pidOf = (): number => parseInt(readFileSync(join(this.folder, 'run', `${store}.process`), 'utf8'), 10);
    const old = pidOf();
    process.kill(old, signal);
    await eventually(() => pidOf() > 0 && pidOf() !== old);
    await (store === 'postgres' ? this.sql('SELECT 1') : this.redis('PING'));
  }

  async stop(): Promise<void> {
    await this.pool.end();
    await this.stopServers();
  }
}
