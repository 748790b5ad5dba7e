import { isIP } from 'node:net';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import type { RedisAddress } from './redis-address';

export type RedisClient = Redis | Cluster;

export type ClientOptions = Pick<
  RedisOptions,
  'enableOfflineQueue' | 'enableAutoPipelining' | 'maxRetriesPerRequest' | 'commandTimeout' | 'socketTimeout'
>;

const RETRY_MS = 500;
const SENTINEL_TIMEOUT_MS = 2000;

/** Connects to a server, to the primary that sentinels name, or to a cluster, and reconnects for ever. */
export function openRedisClient(address: RedisAddress, options: ClientOptions): RedisClient {
  const { mode, servers, username, password, db, parameters } = address;
  const [{ host }] = servers;
  // Node sends no SNI unless it is given a name. Sentinels and clusters usually list their servers by IP address, so
  // the host name in the URL is used for all of them.
  const tls = address.tls ? { servername: isIP(host) ? undefined : host } : undefined;
  const family = Number(parameters.family ?? 0);
  const retry = (): number => RETRY_MS;

  if (mode === 'cluster') {
    const { enableOfflineQueue = true, enableAutoPipelining = false, commandTimeout, socketTimeout } = options;
    return new Cluster(servers, {
      enableOfflineQueue,
      enableAutoPipelining,
      clusterRetryStrategy: retry,
      slotsRefreshInterval: 5000,
      // Host names are left unresolved here, so that each connection looks them up again.
      dnsLookup: (name, found) => found(null, name),
      redisOptions: { username, password, tls, family, commandTimeout, socketTimeout },
    });
  }

  const common = {
    username,
    password,
    db,
    ...parameters,
    ...options,
    tls,
    family,
    retryStrategy: retry,
    // After a failover the old primary is a replica, and a new connection finds the new one.
    reconnectOnError: ({ message }: Error) => message.includes('READONLY'),
  };
  if (mode === 'standalone') return new Redis({ ...servers[0], ...common });
  return new Redis({
    // A sentinel that needs no password accepts any.
    sentinelPassword: password,
    ...common,
    sentinels: servers,
    name: address.primaryName,
    sentinelTLS: tls,
    enableTLSForSentinelMode: address.tls,
    sentinelRetryStrategy: retry,
    sentinelCommandTimeout: SENTINEL_TIMEOUT_MS,
    connectTimeout: SENTINEL_TIMEOUT_MS,
  });
}
