import { Client, DatabaseError, type ClientConfig, type QueryResult } from 'pg';
import { preferringTls, ServerFull, STATEMENT_TIMEOUT_MS, type Visit } from '../../databases/driver';

const TOO_MANY_CONNECTIONS = '53300';
/**
 * This Postgres function refuses a role that has reached its own connection limit, which does not mean that the server
 * is full.
 */
const ROLE_LIMIT = 'InitializeSessionUserId';

// Each setting ends with its transaction, because behind a pooler the session goes on to serve other clients.
const BEGIN = `BEGIN READ ONLY; SET LOCAL statement_timeout = ${STATEMENT_TIMEOUT_MS}; SET LOCAL search_path = pg_catalog`;

export class PostgresClient extends Client {
  /** The driver's own version of this adds `PGOPTIONS`, `PGAPPNAME` and `PGREPLICATION` from the environment. */
  getStartupConf(): Record<string, string | undefined> {
    return { user: this.user, database: this.database, application_name: 'inquest' };
  }

  /** Runs statements in their own read-only transaction, and resolves to the rows of the last one. */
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
    // The driver fills empty fields from the `PG*` variables or `.pgpass`, so every field is given.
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
