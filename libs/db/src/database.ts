import { PrismaPg } from '@prisma/adapter-pg';
import type { Pool } from 'pg';
import type { Config, Log } from '@inquest/runtime';
import { AuditingPool } from './auditing';
import { PrismaClient, type Prisma } from './generated/client';
import { dropLostConnections } from './lost-connections';
import { PooledClient } from './pooled-client';
import { requireWorkspace } from './workspace-guard';

export interface Sql {
  /** Runs SQL, for batches and locks. Pass JSON as a string, and cast counts to `int`. */
  query<Row>(text: string, values?: unknown[]): Promise<Row[]>;
}

export interface SqlTransaction extends Sql {
  /** Works like `Database.prepared` in a plain SQL transaction. In a Prisma transaction it prepares nothing. */
  prepared: Sql;
  /** Runs once the transaction has committed, and never otherwise. It must not throw. */
  afterCommit(action: () => void): void;
}

export interface Transaction extends SqlTransaction {
  prisma: Prisma.TransactionClient;
}

const statementNames = new Map<string, string>();

function named(text: string): { name: string; text: string } {
  const name = statementNames.get(text) ?? `s${statementNames.size}`;
  statementNames.set(text, name);
  return { name, text };
}

function openPool(config: Config, max: number, log: Log): Pool {
  const pool = new AuditingPool({
    Client: PooledClient,
    onConnect: (client) => (client as PooledClient).setUp(),
    connectionString: config.env.DATABASE_URL,
    max,
    connectionTimeoutMillis: 15_000,
    keepAlive: true,
    application_name: 'inquest',
  });
  pool.on('error', ({ message }) => {
    // Ending the pool does not wait for its sockets to close, so an embedded Postgres may stop before they do.
    if (!pool.ending) log.warn({ err: { message } }, 'Lost an idle Postgres connection');
  });
  // When a connection in use breaks, its query is rejected. Without a listener, the error would also end the process.
  pool.on('connect', (client) => client.on('error', () => undefined));
  dropLostConnections(pool);
  return pool;
}

/** Holds the connection pool that all the services in a process share. */
export class Database implements Sql {
  /** Refuses a query on a tenant's table that names no workspace. */
  readonly prisma: PrismaClient;
  /** Skips that check. It is for sweepers and sign-in, which have no workspace to name. */
  readonly acrossWorkspaces: PrismaClient;
  readonly pool: Pool;
  /** Renews leases on a separate connection. If they queued behind other work, a busy process would look dead. */
  readonly heartbeats: Sql = { query: async (text, values) => (await this.heartbeatPool.query(text, values)).rows };
  /** Plans each statement once per connection, except behind a pooler. Use it for the few statements on a hot path. */
  readonly prepared: Sql = { query: async (text, values) => (await this.pool.query(named(text), values)).rows };
  private readonly heartbeatPool: Pool;

  constructor(config: Config, log: Log) {
    this.pool = openPool(config, config.env.INQUEST_DB_CONNECTIONS, log);
    this.heartbeatPool = openPool(config, 1, log);
    this.acrossWorkspaces = new PrismaClient({ adapter: new PrismaPg(this.pool), errorFormat: 'minimal' });
    this.prisma = requireWorkspace(this.acrossWorkspaces);
  }

  async query<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return (await this.pool.query(text, values)).rows as Row[];
  }

  /** Runs `work` in a transaction. Make no network call inside it. */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return withAfterCommit((afterCommit) =>
      this.prisma.$transaction(
        (prisma) => {
          const sql: Sql = { query: (text, values = []) => prisma.$queryRawUnsafe(text, ...values) };
          return work({ ...sql, prepared: sql, prisma, afterCommit });
        },
        { maxWait: 15_000, timeout: 60_000 },
      ),
    );
  }

  /** Runs a transaction without Prisma's overhead, for hot paths that are all SQL. */
  sqlTransaction<Result>(work: (tx: SqlTransaction) => Promise<Result>): Promise<Result> {
    return withAfterCommit(async (afterCommit) => {
      const client = await this.pool.connect();
      let broken = false;
      try {
        await client.query('BEGIN');
        const result = await work({
          afterCommit,
          query: async (text, values) => (await client.query(text, values)).rows,
          prepared: { query: async (text, values) => (await client.query(named(text), values)).rows },
        });
        await client.query('COMMIT');
        return result;
      } catch (error) {
        await client.query('ROLLBACK').catch(() => (broken = true));
        throw error;
      } finally {
        client.release(broken);
      }
    });
  }

  async close(): Promise<void> {
    await this.acrossWorkspaces.$disconnect();
    await Promise.all([this.pool.end(), this.heartbeatPool.end()]);
  }
}

async function withAfterCommit<Result>(
  commit: (afterCommit: SqlTransaction['afterCommit']) => Promise<Result>,
): Promise<Result> {
  const actions: (() => void)[] = [];
  const result = await commit((action) => actions.push(action));
  for (const action of actions) action();
  return result;
}
