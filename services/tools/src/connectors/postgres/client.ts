import { Client, DatabaseError, type ClientConfig, type QueryResult } from 'pg';
import { preferringTls, ServerFull, STATEMENT_TIMEOUT_MS, type Visit } from '../../databases/driver';

const TOO_MANY_CONNECTIONS = '53300';
/** The function that refuses a role at its own limit, which says nothing of the server's. */
const ROLE_LIMIT = 'InitializeSessionUserId';

// Each setting ends with its transaction, since behind a pooler the session goes on to serve others.
const BEGIN = `BEGIN READ ONLY; SET LOCAL statement_timeout = ${STATEMENT_TIMEOUT_MS}; SET LOCAL search_path = pg_catalog`;

export class PostgresClient extends Client {
  /** The driver's own version of this adds `PGOPTIONS`, `PGAPPNAME` and `PGREPLICATION` from the environment. */
  getStartupConf(): Record<string, string | undefined> {
    return { user: this.user, database: this.database, application_name: 'inquest' };
  }

  /** The rows of the last statement, from a read-only transaction of its own. */
  async rows<Row>(statements: string): Promise<Row[]> {
    try {
      const results = (await this.query(`${BEGIN}; ${statements}`)) as unknown as QueryResult[];
      return (results.at(-1)?.rows ?? []) as Row[];
    } finally {
      await this.query('ROLLBACK');
    }
  }
}

export async function connect({ address, socket }: Visit): Promise<PostgresClient> {
  const { host, port, user, password, database, tls } = address;
  if (!user) throw new Error('Give a user name.');
  const open = async (withTls: boolean): Promise<PostgresClient> => {
    const stream = await socket();
    // The driver takes what is empty here from the `PG*` variables or `.pgpass`, so nothing is.
    const config: ClientConfig & { sslnegotiation: string } = {
      host,
      port,
      user,
      database: database || user,
      password: () => password,
      ssl: withTls && { ...tls },
      sslnegotiation: 'postgres',
      client_encoding: 'utf8',
      stream: () => stream,
    };
    const client = new PostgresClient(config);
    client.on('error', () => undefined);
    await client.connect();
    return client;
  };
  return preferringTls(address, open, ({ message }) => message.includes('does not support SSL')).catch(
    (error: unknown) => {
      const isFull =
        error instanceof DatabaseError && error.code === TOO_MANY_CONNECTIONS && error.routine !== ROLE_LIMIT;
      throw isFull ? new ServerFull() : error;
    },
  );
}
