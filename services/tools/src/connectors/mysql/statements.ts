import { STATEMENT_TIMEOUT_MS } from '../../databases/driver';

// These are all the statements that Inquest runs on MySQL or MariaDB. They return ages in seconds, so clock skew does
// not matter.

const TIMEOUT_SECONDS = STATEMENT_TIMEOUT_MS / 1000;
// InnoDB gives its times in the system's zone.
const SETTINGS = `SET SESSION time_zone = 'SYSTEM', lock_wait_timeout = ${TIMEOUT_SECONDS}`;

export const READ_ONLY = 'SET SESSION TRANSACTION READ ONLY';
export const MYSQL_SETTINGS = `${SETTINGS}, max_execution_time = ${STATEMENT_TIMEOUT_MS}`;
export const MARIADB_SETTINGS = `${SETTINGS}, max_statement_time = ${TIMEOUT_SECONDS}`;

export interface ServerRow {
  version: string;
  account: string;
  maxConnections: number;
  hasPerformanceSchema: number;
}

export const SERVER = `
  SELECT VERSION() AS version, CURRENT_USER() AS account, @@max_connections AS maxConnections,
         @@performance_schema AS hasPerformanceSchema`;

export const CONNECTED = `SHOW GLOBAL STATUS LIKE 'Threads_connected'`;

export interface SessionRow extends Record<'user' | 'host' | 'db' | 'state' | 'query', string | null> {
  id: number;
  command: string;
  age: number;
}

export const SESSIONS = `
  SELECT id AS id, user AS user, host AS host, db AS db, command AS command, state AS state, time AS age,
         LEFT(info, 2000) AS query
  FROM information_schema.processlist WHERE id <> CONNECTION_ID() AND command <> 'Daemon' LIMIT 10000`;

export const TRANSACTIONS = `
  SELECT trx_mysql_thread_id AS id, TIMESTAMPDIFF(SECOND, trx_started, NOW()) AS age
  FROM information_schema.innodb_trx LIMIT 10000`;

export interface WaitRow {
  waiter: number;
  holder: number;
  name: string | null;
}

export const MARIADB_ROW_WAITS = `
  SELECT waiter.trx_mysql_thread_id AS waiter, holder.trx_mysql_thread_id AS holder, locks.lock_table AS name
  FROM information_schema.innodb_lock_waits waits
  JOIN information_schema.innodb_trx waiter ON waiter.trx_id = waits.requesting_trx_id
  JOIN information_schema.innodb_trx holder ON holder.trx_id = waits.blocking_trx_id
  LEFT JOIN information_schema.innodb_locks locks ON locks.lock_id = waits.requested_lock_id
  ORDER BY holder.trx_state = 'LOCK WAIT' LIMIT 20000`;

// `data_locks` would name the table, but reading it stalls a server that holds many locks.
export const MYSQL_ROW_WAITS = `
  SELECT waiter.trx_mysql_thread_id AS waiter, holder.trx_mysql_thread_id AS holder, NULL AS name
  FROM performance_schema.data_lock_waits waits
  JOIN information_schema.innodb_trx waiter ON waiter.trx_id = waits.requesting_engine_transaction_id
  JOIN information_schema.innodb_trx holder ON holder.trx_id = waits.blocking_engine_transaction_id
  ORDER BY holder.trx_state = 'LOCK WAIT' LIMIT 20000`;

/**
 * Finds waits for table locks. Pairs of sessions that only read or write rows are left out, since they do not block
 * each other.
 */
export const TABLE_WAITS = `
  SELECT DISTINCT waiter.processlist_id AS waiter, holder.processlist_id AS holder, wanted.object_name AS name
  FROM performance_schema.metadata_locks wanted
  JOIN performance_schema.metadata_locks held
    ON held.object_type = wanted.object_type AND held.object_schema <=> wanted.object_schema
   AND held.object_name <=> wanted.object_name AND held.owner_thread_id <> wanted.owner_thread_id
  JOIN performance_schema.threads waiter ON waiter.thread_id = wanted.owner_thread_id
  JOIN performance_schema.threads holder ON holder.thread_id = held.owner_thread_id
  WHERE wanted.lock_status = 'PENDING' AND held.lock_status = 'GRANTED' AND holder.processlist_id IS NOT NULL
    AND NOT (wanted.lock_type IN ('SHARED_READ', 'SHARED_WRITE', 'INTENTION_EXCLUSIVE')
             AND held.lock_type IN ('SHARED_READ', 'SHARED_WRITE', 'INTENTION_EXCLUSIVE'))
  LIMIT 20000`;

export const REPLICATION = 'SHOW REPLICA STATUS';
