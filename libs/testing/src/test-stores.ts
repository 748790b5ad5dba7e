import { randomBytes } from 'node:crypto';
import { Redis } from 'ioredis';
import { Client, Pool } from 'pg';

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Jest's global set-up sets it.`);
  return value;
}

async function administer(statement: string): Promise<void> {
  const client = new Client(setting('TEST_DATABASE_URL'));
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** An empty database and a Redis prefix of its own, on the servers that all tests share. */
export class TestStores {
  private readonly name = `test_${randomBytes(6).toString('hex')}`;
  readonly env = {
    DATABASE_URL: Object.assign(new URL(setting('TEST_DATABASE_URL')), { pathname: `/${this.name}` }).href,
    REDIS_URL: setting('TEST_REDIS_URL'),
    INQUEST_REDIS_PREFIX: this.name,
  };
  private readonly pool = new Pool({ connectionString: this.env.DATABASE_URL, max: 4 }).on('error', () => undefined);

  static async create(): Promise<TestStores> {
    const stores = new TestStores();
    await administer(`CREATE DATABASE ${stores.name}`);
    return stores;
  }

  async sql<Row = Record<string, unknown>>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await this.pool.query(text, values)).rows as Row[];
  }

  async withRedis<Result>(use: (redis: Redis, keys: string[]) => Promise<Result>): Promise<Result> {
    const redis = new Redis(this.env.REDIS_URL);
    return use(redis, await redis.keys(`${this.name}:*`)).finally(() => redis.disconnect());
  }

  async wipeRedis(): Promise<void> {
    await this.withRedis(async (redis, keys) => keys.length && redis.del(keys));
  }

  async drop(): Promise<void> {
    await this.pool.end();
    await Promise.all([this.wipeRedis(), administer(`DROP DATABASE ${this.name} WITH (FORCE)`)]);
  }
}
