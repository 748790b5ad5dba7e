import { createConnection, type Connection } from 'mysql2/promise';
import type { ReplicationLink } from '@inquest/analysis';
import { databaseConnector } from '../../databases/connector';
import { preferringTls, ServerFull, type Readout, type Visit } from '../../databases/driver';
import {
  blockersAmong,
  clientGroups,
  clientOf,
  runningStatements,
  type Session,
  type Wait,
} from '../../databases/sessions';
import { withoutLiterals } from '../../databases/statements';
import * as sql from './statements';

type ServerError = Error & { code?: string; errno?: number; fatal?: boolean };

const TOO_MANY_CONNECTIONS = 1040;
const DENIED = [1044, 1142, 1227];
/** No session has this id. */
const UNNAMED_HOLDER = 0;

async function connect({ address, socket }: Visit): Promise<Connection> {
  const { host, port, user, password, tls, tlsMode } = address;
  if (!user) throw new Error('Give a user name.');
  const { checkServerIdentity: _check, ...certificates } = tls;
  const open = async (withTls: boolean): Promise<Connection> =>
    createConnection({
      host,
      port,
      user,
      password,
      // The driver gives TLS no name for an IP address. Node then checks the certificate against `_host`, or else localhost.
      stream: Object.assign((await socket()).connect(port, host), { _host: host }),
      ssl: withTls ? { ...certificates, verifyIdentity: tlsMode === 'verify-full' } : undefined,
      // With this flag, a server could ask for any file of this host.
      flags: ['-LOCAL_FILES'],
      disableEval: true,
      connectAttributes: { program_name: 'inquest' },
    });
  return preferringTls(address, open, ({ code }: ServerError) => code === 'HANDSHAKE_NO_SSL_SUPPORT').catch(
    (error: ServerError) => {
      throw error.errno === TOO_MANY_CONNECTIONS ? new ServerFull() : error;
    },
  );
}

function sessionOf(row: sql.SessionRow, transactionAge: number | undefined, now: number): Session {
  return {
    id: row.id,
    client: clientOf({ user: row.user, address: row.host?.replace(/:\d+$/, ''), database: row.db }),
    idle: row.command === 'Sleep',
    since: now - Math.max(transactionAge ?? 0, row.age) * 1000,
    statementSince: now - row.age * 1000,
    statement: withoutLiterals(row.query, 'mysql'),
  };
}

/** MariaDB gives a table as `` `shop`.`orders` ``. */
const waitOf = ({ waiter, holder, name }: sql.WaitRow): Wait => ({
  waiter,
  holder,
  table: name?.replace(/^`.*?`\.`(.*?)`.*$/, '$1'),
});

/** The last error is left out, since it quotes the row that could not be applied. */
function linkOf(row: Record<string, unknown>): ReplicationLink {
  const threads = [row.Replica_IO_Running ?? row.Slave_IO_Running, row.Replica_SQL_Running ?? row.Slave_SQL_Running];
  const lag = row.Seconds_Behind_Source ?? row.Seconds_Behind_Master;
  return { stopped: threads.some((state) => state !== 'Yes'), lagSeconds: typeof lag === 'number' ? lag : undefined };
}

async function readAll(connection: Connection, { missed }: Visit): Promise<{ version: string; readout: Readout }> {
  const rowsOf = async <Row>(statement: string): Promise<Row[]> => (await connection.query(statement))[0] as Row[];
  await rowsOf(sql.READ_ONLY);
  const [server] = await rowsOf<sql.ServerRow>(sql.SERVER);
  if (!server) throw new Error('The server answered, but not as MySQL does.');
  const isMariaDb = server.version.includes('MariaDB');
  await rowsOf(isMariaDb ? sql.MARIADB_SETTINGS : sql.MYSQL_SETTINGS);

  const account = server.account.replace(/^(.*)@(.*)$/, "'$1'@'$2'");
  const ask = <Row>(what: string, statement: string, ...grants: string[]): Promise<Row[] | undefined> =>
    rowsOf<Row>(statement).catch((error: ServerError) => {
      if (error.fatal) throw error;
      const remedy = DENIED.includes(error.errno ?? 0)
        ? `Run: ${grants.map((grant) => `GRANT ${grant} TO ${account};`).join(' ')}`
        : error.message;
      missed(`${what} could not be read. ${remedy}`);
      return undefined;
    });
  const [connected] = await rowsOf<{ Value: string }>(sql.CONNECTED);
  const replicationGrant = isMariaDb ? 'SLAVE MONITOR ON *.*' : 'REPLICATION CLIENT ON *.*';
  const links = await ask<Record<string, unknown>>('Replication', sql.REPLICATION, replicationGrant);
  const readout: Readout = {
    connections: { used: Number(connected?.Value ?? 0), limit: server.maxConnections },
    replication: links?.map(linkOf),
  };
  const version = `${isMariaDb ? 'MariaDB' : 'MySQL'} ${server.version.replace(/-.*/, '')}`;

  // Without this grant the list of sessions does not fail, but holds only Inquest's own.
  const transactions = await ask<{ id: number; age: number }>('Sessions', sql.TRANSACTIONS, 'PROCESS ON *.*');
  const askWaits = async (statement: string, ...tables: string[]): Promise<Wait[] | undefined> =>
    (
      await ask<sql.WaitRow>('Locks', statement, ...tables.map((table) => `SELECT ON performance_schema.${table}`))
    )?.map(waitOf);
  const tableWaits = server.hasPerformanceSchema ? await askWaits(sql.TABLE_WAITS, 'metadata_locks', 'threads') : [];
  if (!transactions) return { version, readout };
  const rowWaits = await (isMariaDb
    ? askWaits(sql.MARIADB_ROW_WAITS)
    : askWaits(sql.MYSQL_ROW_WAITS, 'data_lock_waits'));
  const rows = await rowsOf<sql.SessionRow>(sql.SESSIONS);
  const now = Date.now();
  const ages = new Map(transactions.map(({ id, age }) => [id, age]));
  const sessions = rows.map((row) => sessionOf(row, ages.get(row.id), now));

  const known = [...(rowWaits ?? []), ...(tableWaits ?? [])];
  const explained = new Set(known.map(({ waiter }) => waiter));
  const unexplained = rows.filter(({ id, state }) => !explained.has(id) && /^Waiting for .* lock$/.test(state ?? ''));
  const waits = [...known, ...unexplained.map(({ id }) => ({ waiter: id, holder: UNNAMED_HOLDER }))];
  return {
    version,
    readout: {
      ...readout,
      clients: clientGroups(sessions),
      blockers: rowWaits || waits.length ? blockersAmong(sessions, waits, now) : undefined,
      statements: runningStatements(sessions, waits),
    },
  };
}

export const mysql = databaseConnector({
  technology: 'mysql',
  protocols: ['mysql:', 'mariadb:'],
  port: 3306,
  gives: 'who blocks whom, connections by client, running statements and replication',
  async read(visit) {
    const connection = await connect(visit);
    connection.on('error', () => undefined);
    return readAll(connection, visit).finally(() => connection.end().catch(() => undefined));
  },
});
