// These are all the statements that Inquest runs on Postgres. They return ages in milliseconds, so clock skew does not
// matter.

const ageOf = (column: string): string => `(extract(epoch FROM clock_timestamp() - ${column}) * 1000)::float8`;

export interface ServerRow {
  version: string;
  role: string;
  seesAll: boolean;
  limit: number;
  hasStatements: boolean;
}

export const SERVER = `
  SELECT split_part(current_setting('server_version'), ' ', 1) AS version,
         quote_ident(current_user) AS role,
         pg_has_role('pg_read_all_stats', 'USAGE') AS "seesAll",
         current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
           - coalesce(current_setting('reserved_connections', true)::int, 0) AS "limit",
         EXISTS (SELECT FROM pg_extension WHERE extname = 'pg_stat_statements') AS "hasStatements"`;

export interface SessionRow extends Record<'application' | 'user' | 'address' | 'database' | 'query', string | null> {
  pid: number;
  isClient: boolean;
  idle: boolean | null;
  processStart: string | null;
  connectionAge: number | null;
  transactionAge: number | null;
  statementAge: number | null;
}

export const SESSIONS = `
  SELECT pid, coalesce(nullif(application_name, ''), nullif(backend_type, 'client backend')) AS application,
         usename AS "user", host(client_addr) AS address, datname AS database,
         coalesce(backend_type = 'client backend', usename IS NOT NULL) AS "isClient", state LIKE 'idle%' AS idle,
         CASE WHEN state IS NOT NULL THEN left(query, 2000) END AS query,
         to_char(backend_start AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"') AS "processStart",
         ${ageOf('backend_start')} AS "connectionAge",
         ${ageOf('coalesce(xact_start, state_change)')} AS "transactionAge",
         ${ageOf('query_start')} AS "statementAge"
  FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND datname IS NOT NULL LIMIT 10000`;

export interface WaitRow {
  waiter: number;
  holders: number[];
  table: string | null;
}

/** A session that waits for a row is shown as waiting for a transaction. Its `tuple` lock is what names the table. */
export const WAITS = `
  WITH locks AS (SELECT * FROM pg_locks WHERE NOT granted OR locktype = 'tuple'),
       waiters AS (SELECT DISTINCT pid FROM locks WHERE NOT granted LIMIT 500)
  SELECT pid AS waiter, pg_blocking_pids(pid) AS holders,
         (SELECT relname FROM locks JOIN pg_class ON pg_class.oid = relation
          WHERE locks.pid = waiters.pid AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
          LIMIT 1) AS "table"
  FROM waiters`;

/** A counter, which is read twice to get a rate. */
export interface CounterRow {
  key: string;
  name: string;
  total: number;
}

export const SCANS = `
  SELECT relid::text AS key, relname AS name, seq_tup_read::float8 AS total
  FROM pg_stat_user_tables ORDER BY seq_tup_read DESC LIMIT 2000`;

/** The extension may be in any schema. */
export const STATEMENT_TIMES = `
  SELECT set_config('search_path', 'pg_catalog, ' || extnamespace::regnamespace, true)
  FROM pg_extension WHERE extname = 'pg_stat_statements';
  SELECT concat(userid, ' ', dbid, ' ', queryid) AS key, left(min(query), 2000) AS name, sum(total_exec_time) AS total
  FROM pg_stat_statements WHERE queryid IS NOT NULL AND pg_get_userbyid(userid) <> current_user
  GROUP BY userid, dbid, queryid ORDER BY 3 DESC LIMIT 1000`;

export interface ReplicationRow {
  replica: string | null;
  stopped: boolean;
  lagSeconds: number | null;
}

/** A replica that has applied all that it received is not behind, however old the last transaction is. */
export const REPLICATION = `
  SELECT concat_ws(' at ', nullif(application_name, ''), host(client_addr)) AS replica, false AS stopped,
         extract(epoch FROM replay_lag)::float8 AS "lagSeconds"
  FROM pg_stat_replication
  UNION ALL
  SELECT NULL, pg_is_wal_replay_paused() OR NOT EXISTS (SELECT FROM pg_stat_wal_receiver),
         CASE WHEN pg_last_wal_receive_lsn() = pg_last_wal_replay_lsn() THEN 0
              ELSE extract(epoch FROM now() - pg_last_xact_replay_timestamp())::float8 END
  WHERE pg_is_in_recovery()
  ORDER BY 3 DESC NULLS LAST LIMIT 20`;

export const SLOTS = `
  SELECT slot_name AS name, active,
         coalesce(CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - restart_lsn, 0)::float8
           AS "retainedBytes"
  FROM pg_replication_slots ORDER BY 3 DESC LIMIT 20`;
