import type { Cause } from '../causes/cause';
import { command } from '../causes/command';
import type { Fact } from '../causes/fact';
import { hostOf } from '@inquest/catalogue';
import { amount, compound, moment, textOf, type Worded } from '../words/phrase';
import type { Blocker, DatabaseState } from './state';
import { ageOf, clientAndAddress, clientName, say } from './words';

/** A problem that inspecting a database revealed. */
export interface Problem {
  /** The causes that it is a detail of, without their technology. The first is its own. */
  codes: [string, ...string[]];
  detail: Worded;
  /** Further evidence that is too long for the reason. */
  more?: Fact;
  advice?: Cause['advice'];
  /** Set if it is a cause even where no metric shows one. The rest need a baseline, which one reading lacks. */
  cause?: Pick<Cause, 'check' | 'fault' | 'felt' | 'weak'> & {
    title: Worded;
    opening?: Worded;
    /** The times at which it may have begun to hurt. None if that is not known. */
    onsets: number[];
    /** It hurts no request, and answers only an alert or a question with these words. */
    askedBy?: RegExp;
  };
}

/** A lock that is released within this time is ordinary work. */
const LONG_LOCK = 2000;
/** These two are the catalogue's floors for the same causes. */
const NEARLY_FULL = 0.92;
const LAG_SECONDS = 15;
/** A single waiter may be a job that nobody waits for, and so may two. */
const MANY_WAITERS = 3;
const MEMORY_FULL = 0.98;
/** Redis runs one command at a time. One second in a minute shows in the slowest requests, and six in most. */
const BUSY_SECONDS = { noticeable: 1, plain: 6 };
/** Postgres keeps this much WAL by default anyway. */
const RETAINED_BYTES = 2 ** 30;
const OF_REPLICATION = /replica|standby|slave|slot|\blag|\bwal\b|复制|从库/;

const advise = (text: Worded, run?: string): Cause['advice'] => [{ text: textOf(text), ...(run && { command: run }) }];

/** Postgres reuses pids, so its command also matches the start of the process. MySQL counts its ids up. */
function commandToEnd({ id, processStart = '', database }: Blocker, state: DatabaseState): string | undefined {
  const host = hostOf(state.address);
  const port = state.address.slice(host.length + 1);
  if (state.technology === 'mysql') {
    const client = command('mysql', `--host=${host}`, `--port=${port}`);
    return `${client ?? 'mysql'} -e "KILL ${id}"`;
  }
  if (!/^[\d-]+T[\d:.]+Z$/.test(processStart)) return undefined;
  // In psql, a database name with `=` or `:` in it is a connection string.
  const where = /^[\w.-]+$/.test(database ?? '') ? [`--dbname=${database}`] : [];
  const client = command('psql', `--host=${host}`, `--port=${port}`, ...where);
  return `${client ?? 'psql'} -c "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = ${id} AND backend_start = '${processStart}'"`;
}

function lock(state: DatabaseState, name: string): Problem | undefined {
  const blocker = state.blockers?.find(({ since }) => state.readAt - since >= LONG_LOCK);
  if (!blocker) return undefined;
  const { id, table, waiting, since, waitingSince, statement } = blocker;
  const params = {
    name,
    id,
    client: clientName(blocker),
    lock: say(table ? 'database.lock_on' : 'database.lock', { table }),
    age: ageOf(state.readAt - since),
    waiters: say(waiting === 1 ? 'database.one_waits' : 'database.many_wait', { count: waiting }),
  };
  const cause: Problem['cause'] = {
    check: 'contention',
    fault: 'latency',
    felt: ['slow', 'failing'],
    weak: waiting < MANY_WAITERS,
    title: say('database.blocked.title'),
    onsets: [since, waitingSince],
  };
  const codes: Problem['codes'] = ['blocked'];
  if (id === undefined) {
    const advice = advise(say('database.hidden_blocker.advice', params));
    return { codes, cause, detail: say('database.hidden_blocker', params), advice };
  }
  const doing = say(blocker.idle ? 'database.blocker.idle' : 'database.blocker.busy', {
    id,
    client: clientAndAddress(blocker),
  });
  return {
    codes,
    cause,
    detail: say('database.blocker', params),
    more: { text: doing, examples: statement ? [statement] : [] },
    advice: advise(say('database.blocker.advice', params), commandToEnd(blocker, state)),
  };
}

function connections({ full, connections, clients = [], readAt }: DatabaseState, name: string): Problem | undefined {
  const cause: Problem['cause'] = {
    check: 'limit',
    fault: 'capacity',
    felt: ['failing', 'slow'],
    title: say('database.connections.title'),
    opening: say('database.connections', { name }),
    onsets: [],
  };
  if (full) {
    const detail = say('database.full', { name, time: moment(readAt) });
    return { codes: ['connections'], cause, detail, advice: advise(say('database.full.advice', { name })) };
  }
  const [holder] = clients;
  if (!connections || !holder || connections.used < NEARLY_FULL * connections.limit) return undefined;
  const params = { name, ...connections, client: clientAndAddress(holder), count: holder.count, idle: holder.idle };
  return {
    codes: ['connections'],
    // Inquest could connect, so other clients can too, unless it took the last connection.
    cause: { ...cause, weak: connections.used < connections.limit, onsets: holder.since ? [holder.since] : [] },
    detail: compound(say('database.connections.used', params), say('database.connections.holder', params)),
    advice: advise(say('database.connections.advice', params)),
  };
}

function scan({ scans: [worst] = [] }: DatabaseState, name: string): Problem | undefined {
  if (!worst) return undefined;
  const params = { name, table: worst.table, rows: amount(Math.round(worst.rowsPerSecond)) };
  return {
    codes: ['scans'],
    detail: say('database.scan', params),
    advice: advise(say('database.scan.advice', params)),
  };
}

function statement({ statements: [worst] = [] }: DatabaseState, name: string): Problem | undefined {
  if (!worst) return undefined;
  const detail = say('database.statement', { name, statement: worst.statement, sessions: amount(worst.sessions) });
  return { codes: ['slow_statements', 'scans', 'spills'], detail };
}

const backlog = (title: Worded): Problem['cause'] => ({
  check: 'backlog',
  fault: 'lag',
  felt: [],
  title,
  onsets: [],
  askedBy: OF_REPLICATION,
});

function replication({ replication = [] }: DatabaseState, name: string): Problem | undefined {
  const advice = advise(say('database.replication.advice'));
  if (replication.some(({ stopped }) => stopped)) {
    return {
      codes: ['replication_stopped', 'replication_lag'],
      cause: backlog(say('database.replication.stopped.title')),
      detail: say('database.replication.stopped', { name }),
      advice,
    };
  }
  const { replica, lagSeconds } = replication.find(({ lagSeconds = 0 }) => lagSeconds >= LAG_SECONDS) ?? {};
  if (!lagSeconds) return undefined;
  const params = { name, replica, lag: amount(lagSeconds, 'seconds') };
  return {
    codes: ['replication_lag'],
    cause: backlog(say('database.replication.title')),
    detail: say(replica ? 'database.replication.replica_behind' : 'database.replication.behind', params),
    advice,
  };
}

function slot({ slots = [] }: DatabaseState, name: string): Problem | undefined {
  const unused = slots.find(({ active, retainedBytes }) => !active && retainedBytes >= RETAINED_BYTES);
  if (!unused) return undefined;
  const params = { name, slot: unused.name, bytes: amount(unused.retainedBytes, 'bytes') };
  return {
    codes: ['unused_slot', 'replication_lag'],
    cause: backlog(say('database.slot.title')),
    detail: say('database.slot', params),
    advice: advise(say('database.slot.advice', params)),
  };
}

function slowCommand({ slowCommands: [worst] = [] }: DatabaseState, name: string): Problem | undefined {
  if (!worst || worst.seconds < BUSY_SECONDS.noticeable) return undefined;
  const params = {
    name,
    command: worst.command,
    client: clientAndAddress(worst.client),
    time: amount(worst.seconds, 'seconds'),
    longest: amount(worst.longestSeconds, 'seconds'),
  };
  return {
    codes: ['slow_command', 'stalled'],
    cause: {
      check: 'slow_operation',
      fault: 'latency',
      felt: ['slow', 'failing'],
      weak: worst.seconds < BUSY_SECONDS.plain,
      title: say('database.slow_command.title'),
      opening: say('database.slow_command', params),
      onsets: [worst.since],
    },
    detail: say('database.slow_command.detail', params),
    advice: advise(say('database.slow_command.advice', params)),
  };
}

function stall({ stalls: [worst] = [] }: DatabaseState, name: string): Problem | undefined {
  if (!worst) return undefined;
  const detail = say('database.stall', { name, event: worst.event, time: amount(worst.seconds, 'seconds') });
  return { codes: ['stalled'], detail };
}

function memory({ memory }: DatabaseState, name: string): Problem | undefined {
  if (!memory || memory.evicts || memory.usedBytes < MEMORY_FULL * memory.limitBytes) return undefined;
  const params = { name, used: amount(memory.usedBytes, 'bytes'), limit: amount(memory.limitBytes, 'bytes') };
  return {
    codes: ['memory'],
    cause: { check: 'limit', fault: 'memory', felt: ['failing'], title: say('database.memory.title'), onsets: [] },
    detail: say('database.memory', params),
    advice: advise(say('database.memory.advice', params)),
  };
}

const CHECKS = [lock, connections, scan, replication, slot, slowCommand, stall, memory, statement];

/** `name` is what the sentences call the database. */
export const problemsIn = (state: DatabaseState, name: string): Problem[] =>
  CHECKS.flatMap((check) => check(state, name) ?? []);
