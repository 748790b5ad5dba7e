import { Client, escapeLiteral, type QueryConfig, type QueryResult } from 'pg';

const SETTINGS = [
  "timezone = 'UTC'",
  'jit = off',
  "statement_timeout = '30s'",
  "lock_timeout = '12s'",
  // A frozen process gives up its row locks at about the time that it loses its leases.
  "idle_in_transaction_session_timeout = '10s'",
];

type Callback = (error: Error | undefined, result?: QueryResult) => void;

const ignore = (): void => undefined;

/**
 * A connection of the pool. A pooler such as PgBouncer may run each transaction in another session, which it then
 * lends to other clients. So behind one, settings last for one transaction, and no statement is prepared by name.
 */
export class PooledClient extends Client {
  /** The id of the backend process, as the server gave it on connecting. A pooler invents one. */
  declare readonly processID: number;
  /** Whether the session at the other end belongs to this connection alone. */
  ownsSession = false;
  /** The audited action that this connection is working for, as JSON. It is empty if there is none. */
  audit = '';
  private inTransaction = false;
  private last: Promise<void> = Promise.resolve();

  /** The pool calls this once, before it lends the connection. */
  async setUp(): Promise<void> {
    const { rows } = await super.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
    this.ownsSession = rows[0]?.pid === this.processID;
    if (this.ownsSession) await super.query(SETTINGS.map((setting) => `SET ${setting}`).join('; '));
  }

  /**
   * Prisma asks for all the relations of a row at once, even in a transaction, which has one connection. `pg` has
   * deprecated its own queue, so the queries are queued here. The result has the type of the overload that was called.
   */
  override query(...args: unknown[]): never {
    const [statement, values, callback] = args as [string | QueryConfig, unknown[]?, Callback?];
    const query = typeof statement === 'string' ? { text: statement, values } : { values, ...statement };
    const result = this.last.then(() => this.send(this.ownsSession ? query : { ...query, name: undefined }));
    this.last = result.then(ignore, ignore);
    if (!callback) return result as never;
    result.then((answer) => callback(undefined, answer), callback);
    return undefined as never;
  }

  private send(query: QueryConfig): Promise<QueryResult> {
    if (query.text === 'BEGIN') {
      this.inTransaction = true;
      return this.begin();
    }
    if (query.text === 'COMMIT' || query.text === 'ROLLBACK') {
      this.inTransaction = false;
      return super.query(query);
    }
    const hasItsSettings = this.inTransaction || (this.ownsSession && !this.audit);
    return hasItsSettings ? super.query(query) : this.sendInTransaction(query);
  }

  private async begin(): Promise<QueryResult> {
    const settings = this.ownsSession ? [] : [...SETTINGS];
    if (this.audit) settings.push(`inquest.audit = ${escapeLiteral(this.audit)}`);
    const results = await super.query(['BEGIN', ...settings.map((setting) => `SET LOCAL ${setting}`)].join('; '));
    // Several statements give a list of results.
    return Array.isArray(results) ? results[0] : results;
  }

  private async sendInTransaction(query: QueryConfig): Promise<QueryResult> {
    try {
      await this.begin();
      const result = await super.query(query);
      await super.query('COMMIT');
      return result;
    } catch (error) {
      await super.query('ROLLBACK').catch(ignore);
      throw error;
    }
  }
}
