import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseError } from 'pg';
import type { DatabaseState } from '@inquest/analysis';
import { databaseConnector } from '../../databases/connector';
import type { Readout, Visit } from '../../databases/driver';
import {
  blockersAmong,
  clientGroups,
  clientOf,
  runningStatements,
  worstOf,
  type Session,
} from '../../databases/sessions';
import { withoutLiterals } from '../../databases/statements';
import { connect, type PostgresClient } from './client';
import * as sql from './statements';

type Ask = <Row>(what: string, statement: string) => Promise<Row[] | undefined>;

/** A session reports its counts at most once a second. */
const SAMPLE_MS = 1100;
/** A statement that takes less than this share of one session's time is too cheap to report. */
const LEAST_COST = 0.05;
/** This error code means that `pg_stat_statements` is installed, but its library is not loaded. */
const NOT_LOADED = '55000';

function sessionOf(row: sql.SessionRow, now: number): Session {
  const { application, user, address, database } = row;
  const timeOf = (age: number | null): number | undefined => (age === null ? undefined : Math.round(now - age));
  return {
    id: row.pid,
    client: clientOf({ application, user, address, database }),
    idle: row.idle ?? false,
    connectedAt: timeOf(row.connectionAge),
    since: timeOf(row.transactionAge),
    statementSince: timeOf(row.statementAge),
    processStart: row.processStart ?? undefined,
    statement: withoutLiterals(row.query, 'postgres'),
  };
}

/** Lists the counters that grew the most between two samples, with their rate per second. */
function growthOf(
  before: sql.CounterRow[],
  after: sql.CounterRow[],
  seconds: number,
): { name: string; rate: number }[] {
  const totals = new Map(before.map(({ key, total }) => [key, total]));
  const rates = after.map(({ key, name, total }) => ({ name, rate: (total - (totals.get(key) ?? total)) / seconds }));
  return worstOf(rates, ({ rate }) => rate).filter(({ rate }) => rate > 0);
}

async function readWork(ask: Ask, { hasStatements }: sql.ServerRow): Promise<Pick<Readout, 'scans' | 'statements'>> {
  const sample = async (): Promise<{ at: number; scans?: sql.CounterRow[]; times?: sql.CounterRow[] }> => ({
    at: performance.now(),
    scans: await ask('The scans of tables', sql.SCANS),
    times: hasStatements ? await ask('pg_stat_statements', sql.STATEMENT_TIMES) : undefined,
  });
  const before = await sample();
  await sleep(SAMPLE_MS);
  const after = await sample();
  const seconds = (after.at - before.at) / 1000;
  const scans = before.scans && after.scans && growthOf(before.scans, after.scans, seconds);
  return {
    scans: scans?.map(({ name, rate }) => ({ table: name, rowsPerSecond: rate })),
    statements: growthOf(before.times ?? [], after.times ?? [], seconds).flatMap(({ name, rate }) => {
      const statement = withoutLiterals(name, 'postgres');
      return statement && rate / 1000 >= LEAST_COST ? [{ statement, sessions: rate / 1000 }] : [];
    }),
  };
}

async function readAll(client: PostgresClient, { missed }: Visit): Promise<{ version: string; readout: Readout }> {
  const ask: Ask = <Row>(what: string, statement: string) =>
    client.rows<Row>(statement).catch((error: unknown) => {
      if (!(error instanceof DatabaseError)) throw error;
      if (error.code !== NOT_LOADED) missed(`${what} could not be read: ${error.message}.`);
      return undefined;
    });
  const [server] = await client.rows<sql.ServerRow>(sql.SERVER);
  if (!server) throw new Error('The server answered, but not as Postgres does.');
  if (!server.seesAll)
    missed(`The sessions of other users are hidden. Run: GRANT pg_read_all_stats TO ${server.role};`);

  const work = await readWork(ask, server);
  const links = await ask<sql.ReplicationRow>('Replication', sql.REPLICATION);
  const slots = await ask<NonNullable<DatabaseState['slots']>[number]>('Replication slots', sql.SLOTS);
  const waitRows = await ask<sql.WaitRow>('Locks', sql.WAITS);
  const rows = await client.rows<sql.SessionRow>(sql.SESSIONS);
  const now = Date.now();
  const sessions = rows.map((row) => sessionOf(row, now));
  const clients = sessions.filter((_session, index) => rows[index]?.isClient);
  const waits = (waitRows ?? []).flatMap(({ waiter, holders, table }) =>
    holders.map((holder) => ({ waiter, holder, table: table ?? undefined })),
  );
  // A statement that has not ended is not yet in `pg_stat_statements`.
  const statements = [...(work.statements ?? []), ...runningStatements(clients, waits)];
  const readout = {
    connections: { used: clients.length + 1, limit: server.limit },
    clients: clientGroups(clients),
    blockers: waitRows && blockersAmong(sessions, waits, now),
    statements: worstOf(statements, (one) => one.sessions),
    scans: work.scans,
    replication: links?.map(({ replica, stopped, lagSeconds }) => ({
      replica: replica ?? undefined,
      stopped,
      lagSeconds: lagSeconds ?? undefined,
    })),
    slots,
  };
  return { version: `Postgres ${server.version}`, readout };
}

export const postgres = databaseConnector({
  technology: 'postgres',
  protocols: ['postgres:', 'postgresql:'],
  port: 5432,
  gives: 'who blocks whom, connections by client, the costliest statements, scanned tables, replication and slots',
  async read(visit) {
    const client = await connect(visit);
    return readAll(client, visit).finally(() => client.end());
  },
});
