// Times are milliseconds since the epoch, on Inquest's clock. No statement holds a literal, and no command a key.

/** Who is connected, as far as the server knows. */
export interface DatabaseClient {
  application?: string;
  user?: string;
  address?: string;
  database?: string;
}

/** The connections of one client. */
export interface ClientGroup extends DatabaseClient {
  count: number;
  idle: number;
  /** When half of them had been opened. */
  since?: number;
}

/** A session that waits for nobody, and that others wait for. */
export interface Blocker extends DatabaseClient {
  /** Absent if the server names no session, as for a prepared transaction. */
  id?: number;
  /** When Postgres started the process, by its own clock and to the microsecond. */
  processStart?: string;
  /** When its transaction began. */
  since: number;
  idle: boolean;
  statement?: string;
  table?: string;
  /** Those that wait for it, directly or in line. */
  waiting: number;
  waitingSince: number;
  /** Whether any of them names its application. */
  waitersAreNamed: boolean;
}

export interface CostlyStatement {
  statement: string;
  /** How many sessions run it at once, on average. */
  sessions: number;
}

export interface ReplicationLink {
  /** The replica that this server feeds. Absent where this server is the replica. */
  replica?: string;
  stopped: boolean;
  lagSeconds?: number;
}

/** The entries of Redis's slow log for one command. */
export interface SlowCommand {
  command: string;
  /** The client that spent the most time on it. */
  client: DatabaseClient;
  /** Its oldest entry. */
  since: number;
  /** These three cover the last minute. */
  count: number;
  seconds: number;
  longestSeconds: number;
}

/** What a database said of itself at one moment. Each list has the worst first. */
export interface DatabaseState {
  technology: 'postgres' | 'mysql' | 'redis';
  /** The connection's name, and its `host:port`. */
  name: string;
  address: string;
  readAt: number;
  /** It had no connection left for Inquest, so nothing else is known. */
  full?: boolean;
  /** Inquest's own is counted, and the limit is the one for ordinary clients. */
  connections?: { used: number; limit: number };
  clients?: ClientGroup[];
  blockers?: Blocker[];
  statements?: CostlyStatement[];
  scans?: { table: string; rowsPerSecond: number }[];
  replication?: ReplicationLink[];
  slots?: { name: string; active: boolean; retainedBytes: number }[];
  slowCommands?: SlowCommand[];
  /** The latency monitor's events of the last minutes. */
  stalls?: { event: string; seconds: number }[];
  memory?: { usedBytes: number; limitBytes: number; evicts: boolean };
}
