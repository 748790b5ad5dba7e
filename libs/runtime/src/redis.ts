import { once } from 'node:events';
import type { Config } from './config';
import type { Log } from './log';
import { parseRedisUrl, REDIS_URL_FORMS, type RedisAddress, type RedisMode } from './redis-address';
import { openRedisClient, type ClientOptions, type RedisClient } from './redis-client';
import { repeat, type Repeating } from './repeat';

const CHECK_EVERY_MS = 2000;
const FIRST_ANSWER_MS = 2000;

/**
 * This script writes, as the queues' scripts do. A replica, a full server and a user with too few rights all refuse it.
 */
const PROBE = "return redis.call('SET', KEYS[1], 1, 'PX', 10000)";

const ADVICE: Record<RedisMode, string> = {
  standalone: 'a single Redis server. Write it as redis://host:port',
  sentinel: 'a Redis Sentinel. Write it as redis+sentinel://host:port,host:port/primary-name',
  cluster: 'a node of a Redis Cluster. Write it as redis+cluster://host:port,host:port',
};

/** A cluster's client says only that every node failed. The real reason is in `lastNodeError`. */
const reasonOf = (error: Error & { lastNodeError?: Error; code?: string }): string =>
  error.lastNodeError?.message || error.message || String(error.code);

/** Redis can be rebuilt, so nothing waits for it. While it is down, commands on these two clients fail at once. */
export class Redis {
  readonly client: RedisClient;
  /**
   * Queues get their own client, because ioredis would copy BullMQ's dozens of scripts into every automatic pipeline.
   */
  readonly forQueues: RedisClient;
  /** The braces put every queue's keys in one slot of a cluster, where a script may use them together. */
  readonly queuePrefix: string;
  private readonly address: RedisAddress;
  private readonly clients = new Set<RedisClient>();
  private checks?: Repeating;
  private connectionError = 'It has not answered yet.';
  private refusal: string | null = null;

  constructor(
    config: Config,
    private readonly log: Log,
  ) {
    const address = parseRedisUrl(config.env.REDIS_URL);
    if (!address) throw new Error(`REDIS_URL: ${REDIS_URL_FORMS}`);
    this.address = address;
    this.queuePrefix = config.redisKey('{jobs}');
    const failFast = { enableOfflineQueue: false, maxRetriesPerRequest: 0, commandTimeout: 5000, socketTimeout: 5000 };
    this.client = this.connect({ ...failFast, enableAutoPipelining: true });
    this.forQueues = this.connect(failFast);
  }

  /** Says why Redis cannot be used, or is null if it can. */
  get fault(): string | null {
    const isConnected = this.client.status === 'ready' && this.forQueues.status === 'ready';
    return this.refusal ?? (isConnected ? null : this.connectionError);
  }

  get isUp(): boolean {
    return this.fault === null;
  }

  /**
   * Starts the periodic checks. It throws if the server is not of the kind that `REDIS_URL` says, since waiting cannot
   * fix that.
   */
  async start(): Promise<void> {
    const wrongKind = await this.wrongKind();
    if (wrongKind) throw new Error(wrongKind);
    this.checks = repeat(
      CHECK_EVERY_MS,
      () => this.check(),
      (err) => this.log.warn({ err }, 'Cannot check Redis'),
    );
  }

  /**
   * Opens a separate connection, for reads that block for up to 10 s. A longer silence means that the connection has
   * died.
   */
  connect(options: ClientOptions = { maxRetriesPerRequest: null }): RedisClient {
    const client = openRedisClient(this.address, { socketTimeout: 15_000, ...options });
    let reported = false;
    client.on('ready', () => {
      reported = false;
      this.connectionError = 'It closed the connection.';
    });
    client.on('error', (err: Error) => {
      this.connectionError = reasonOf(err);
      if (!reported) this.log.warn({ err: { message: this.connectionError } }, 'Cannot reach Redis');
      reported = true;
    });
    this.clients.add(client);
    return client;
  }

  close(): void {
    void this.checks?.stop();
    for (const client of this.clients) client.disconnect();
    this.clients.clear();
  }

  /**
   * Asks the first server in the address what kind it is. A server that does not answer is assumed to be the right
   * kind.
   */
  private async wrongKind(): Promise<string | null> {
    const alone = openRedisClient({ ...this.address, mode: 'standalone', db: 0 }, { commandTimeout: FIRST_ANSWER_MS });
    alone.on('error', () => undefined);
    const info = await once(alone, 'ready', { signal: AbortSignal.timeout(FIRST_ANSWER_MS) })
      .then(() => alone.info('server'))
      .catch(() => '')
      .finally(() => alone.disconnect());
    // Valkey calls it server_mode.
    const mode = /^(?:redis|server)_mode:(standalone|sentinel|cluster)/m.exec(info)?.[1] as RedisMode | undefined;
    return mode && mode !== this.address.mode ? `REDIS_URL names ${ADVICE[mode]}, with rediss for TLS.` : null;
  }

  private async check(): Promise<void> {
    if (this.forQueues.status !== 'ready') return;
    const refusal = await this.forQueues.eval(PROBE, 1, `${this.queuePrefix}:check`).then(
      () => null,
      async (error: Error) => (await this.wrongKind()) ?? reasonOf(error),
    );
    if (refusal && !this.refusal) this.log.warn({ err: { message: refusal } }, 'Redis refuses writes');
    this.refusal = refusal;
  }
}
