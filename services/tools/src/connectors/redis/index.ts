import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { AbstractConnector, Redis } from 'ioredis';
import { databaseConnector } from '../../databases/connector';
import { ServerFull, type Readout, type Visit } from '../../databases/driver';
import { clientGroups } from '../../databases/sessions';
import { infoIn, replicationIn, sessionsIn, slowCommandsIn, stallsIn } from './replies';

/**
 * Redis has no statement timeout, and a command may have to queue behind the very slow command that is being looked
 * for.
 */
const COMMAND_TIMEOUT_MS = 5000;
const FULL = /max number of clients/;

/** Redis cannot negotiate TLS, so `prefer` connects without it. */
async function openStream({ address, socket }: Visit): Promise<Socket> {
  const { host, port, tls, tlsMode } = address;
  const plain = (await socket()).connect(port, host);
  await once(plain, 'connect');
  if (tlsMode === 'disable' || tlsMode === 'prefer') return plain;
  const secure = connectTls({ ...tls, socket: plain, host, servername: isIP(host) ? undefined : host });
  await once(secure, 'secureConnect');
  return secure;
}

function clientOn(stream: Socket): Redis {
  class GivenStream extends AbstractConnector {
    constructor() {
      super(COMMAND_TIMEOUT_MS);
    }

    connect(): Promise<Socket> {
      this.stream = stream;
      return Promise.resolve(stream);
    }
  }
  return new Redis({
    Connector: GivenStream,
    // With the newer protocol, a server can send the client on to another host.
    protocol: 2,
    lazyConnect: true,
    enableReadyCheck: false,
    disableClientInfo: true,
    retryStrategy: null,
    commandTimeout: COMMAND_TIMEOUT_MS,
  });
}

async function readAll(redis: Redis, { address, missed }: Visit): Promise<{ version: string; readout: Readout }> {
  const { user, password } = address;
  if (user || password) await redis.call('AUTH', ...(user ? [user] : []), password);
  const ask = <Part>(command: [string, ...string[]], parse: (reply: unknown) => Part): Promise<Part | undefined> =>
    redis.call(...command).then(parse, (error: Error) => {
      const name = command.slice(0, 2).join(' ');
      // Managed services remove some commands, and no grant brings those back.
      if (/^ERR unknown (sub)?command/i.test(error.message)) return undefined;
      if (!error.message.startsWith('NOPERM')) throw error;
      missed(`${name} is not allowed. Run: ACL SETUSER ${user || 'default'} +${name.toLowerCase().replace(' ', '|')}`);
      return undefined;
    });
  const info = await ask(['INFO'], infoIn);
  const numberIn = (field: string): number => Number(info?.get(field)) || 0;
  const now = Date.now();
  const serverSeconds = numberIn('server_time_usec') / 1e6 || now / 1000;
  const readout: Readout = {
    slowCommands: await ask(['SLOWLOG', 'GET', '128'], (reply) => slowCommandsIn(reply, serverSeconds, now)),
    stalls: await ask(['LATENCY', 'LATEST'], (reply) => stallsIn(reply, serverSeconds)),
    clients: await ask(['CLIENT', 'LIST'], (reply) => clientGroups(sessionsIn(reply, now))),
    replication: info && replicationIn(info),
  };
  if (numberIn('maxclients'))
    readout.connections = { used: numberIn('connected_clients'), limit: numberIn('maxclients') };
  if (numberIn('maxmemory')) {
    const evicts = info?.get('maxmemory_policy') !== 'noeviction';
    readout.memory = { usedBytes: numberIn('used_memory'), limitBytes: numberIn('maxmemory'), evicts };
  }
  const valkey = info?.get('valkey_version');
  return { version: valkey ? `Valkey ${valkey}` : `Redis ${info?.get('redis_version') ?? ''}`.trim(), readout };
}

export const redis = databaseConnector({
  technology: 'redis',
  protocols: ['redis:', 'rediss:'],
  port: 6379,
  gives: 'slow commands, latency events, connections by client, memory and replication',
  async read(visit) {
    const client = clientOn(await openStream(visit));
    // A server with no connection left sends an error before any command, and then disconnects.
    const errors: Error[] = [];
    client.on('error', (error: Error) => errors.push(error));
    try {
      await client.connect();
      return await readAll(client, visit);
    } catch (error) {
      throw [error as Error, ...errors].some(({ message }) => FULL.test(message))
        ? new ServerFull()
        : (errors[0] ?? error);
    } finally {
      client.disconnect();
    }
  },
});
