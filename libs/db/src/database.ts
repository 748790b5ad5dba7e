import { PrismaPg } from '@prisma/adapter-pg';
import type { Pool } from 'pg';
import type { Config, Log } from '@inquest/runtime';
import { AuditingPool } from './auditing';
import { PrismaClient, type Prisma } from './generated/client';
import { dropLostConnections } from './lost-connections';
import { PooledClient } from './pooled-client';
import { requireWorkspace } from './workspace-guard';

export interface Sql {
  /** For batches and locks. Pass JSON as a string, and cast counts to `int`. */
  query<Row>(text: string, values?: unknown[]): Promise<Row[]>;
}

export interface SqlTransaction extends Sql {
  /** As `Database.prepared`, where the transaction allows it. */
  prepared: Sql;
  /** Runs once the transaction has committed, and never otherwise. It must not throw. */
  afterCommit(action: () => void): void;
}

export interface Transaction extends SqlTransaction {
  prisma: Prisma.TransactionClient;
}

const statementNames = new Map<string, string>();

function named(text: string): { name: string; text: string } {
  if (!statementNames.has(text)) statementNames.set(text, `s${statementNames.size}`);
  return { name: statementNames.get(text)!, text };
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
    // Ending does not wait for the sockets to close, so an embedded Postgres may stop first.
    if (!pool.ending) log.warn({ err: { message } }, 'Lost an idle Postgres connection');
  });
  // A borrowed connection that breaks rejects its query; with no listener it would also end the process.
  pool.on('connect', (client) => client.on('error', () => undefined));
  dropLostConnections(pool);
  return pool;
}

/** One pool for all the services of a process. */
export class Database implements Sql {
  /** Refuses a query on a tenant's table that names no workspace. */
  readonly prisma: PrismaClient;
  /** For sweepers and sign-in, which have no workspace to name. */
  readonly acrossWorkspaces: PrismaClient;
  readonly pool: Pool;
  /** For renewing leases, which must not queue behind other work: a busy process would be taken for dead. */
  readonly heartbeats: Sql = { query: async (text, values) => (await this.heartbeatPool.query(text, values)).rows };
  /** Plans each text once for each connection, except behind a pooler. It is for the few statements that every call of a hot path makes. */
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

  /** Make no network call inside. */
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

  /** A transaction without Prisma's overhead, for hot paths that are all SQL. */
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
