import { groupBy, type Blocker, type ClientGroup, type CostlyStatement, type DatabaseClient } from '@inquest/analysis';

/** One connection to a server. */
export interface Session {
  id: number;
  client: DatabaseClient;
  idle: boolean;
  connectedAt?: number;
  /** When its transaction began, or else its statement. */
  since?: number;
  statementSince?: number;
  processStart?: string;
  /** The statement, with its literals removed. */
  statement?: string;
}

/** Says that one session waits for another. A `holder` that matches no session is one that the server does not name. */
export interface Wait {
  waiter: number;
  holder: number;
  table?: string;
}

export const MAX_LISTED = 5;
const MAX_CLIENTS = 50;
const MAX_NAME = 64;
/** What drivers and shells call themselves when the application gives no name. */
const NO_NAME = /^(?:psql|PostgreSQL JDBC Driver|Npgsql|pgx|node-postgres|default)$/i;

export function clientOf(given: Partial<Record<keyof DatabaseClient, string | null>>): DatabaseClient {
  const known = Object.entries(given).flatMap(([field, value]) => (value ? [[field, value.slice(0, MAX_NAME)]] : []));
  return Object.fromEntries(known) as DatabaseClient;
}

export const worstOf = <Item>(items: Item[], badness: (item: Item) => number, count = MAX_LISTED): Item[] =>
  items.toSorted((a, b) => badness(b) - badness(a)).slice(0, count);

export function clientGroups(sessions: Session[]): ClientGroup[] {
  const groups = [...groupBy(sessions, ({ client }) => JSON.stringify(client)).values()].map((own): ClientGroup => {
    const opened = own.flatMap(({ connectedAt }) => connectedAt ?? []).sort((a, b) => a - b);
    const idle = own.filter((session) => session.idle).length;
    return { ...own[0]?.client, count: own.length, idle, since: opened[Math.floor(opened.length / 2)] };
  });
  return worstOf(groups, ({ count }) => count, MAX_CLIENTS);
}

/**
 * Finds the root blockers: the sessions that block others and wait for none. A deadlock has none, and the server breaks
 * it itself.
 */
export function blockersAmong(sessions: Session[], waits: Wait[], now: number): Blocker[] {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const behind = groupBy(waits, ({ holder }) => holder);
  const waiting = new Set(waits.map(({ waiter }) => waiter));
  const heads = [...behind.keys()].filter((holder) => !waiting.has(holder));
  const blockers = heads.map((head): Blocker => {
    const line = new Set([head]);
    for (const id of line) for (const { waiter } of behind.get(id) ?? []) line.add(waiter);
    line.delete(head);
    const waiters = [...line].flatMap((id) => byId.get(id) ?? []);
    const waitingSince = Math.min(now, ...waiters.map(({ statementSince }) => statementSince ?? now));
    const holder = byId.get(head);
    const since = holder?.since ?? waitingSince;
    return {
      ...holder?.client,
      id: holder?.id,
      processStart: holder?.processStart,
      since,
      idle: holder?.idle ?? false,
      statement: holder?.statement,
      table: behind.get(head)?.find(({ table }) => table)?.table,
      waiting: line.size,
      waitingSince: Math.max(since, waitingSince),
      waitersAreNamed: waiters.some(({ client }) => client.application && !NO_NAME.test(client.application)),
    };
  });
  return blockers.sort((a, b) => b.waiting - a.waiting || a.since - b.since).slice(0, MAX_LISTED);
}

/** Lists the statements that the most sessions are running, leaving out sessions that only wait for a lock. */
export function runningStatements(sessions: Session[], waits: Wait[]): CostlyStatement[] {
  const waiting = new Set(waits.map(({ waiter }) => waiter));
  const running = sessions.filter(({ id, idle }) => !idle && !waiting.has(id));
  const counted = [...groupBy(running, ({ statement }) => statement)].flatMap(([statement, own]) =>
    statement ? [{ statement, sessions: own.length }] : [],
  );
  return worstOf(counted, (one) => one.sessions);
}
