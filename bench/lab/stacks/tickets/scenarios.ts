import { all, each, leak, leave, release, repeat } from '../../disturbances';
import type { Bystander, Scenario } from '../../stack';
import { WORDS } from '../../words';
import { CACHE, MAILING_DB, REPLICAS, type Service, TICKETS_DB } from './addresses';
import type { Tickets } from './system';

// Both databases share the job `mysql`, so only an address tells which is meant.
const database = (host: string): string[] => [host, `${host}:3306`, `${host}:9104`];
const service = (name: Service, addresses = REPLICAS[name]): string[] => [
  name,
  `${name}@file`,
  ...addresses.flatMap((address) => [address, `http://${address}`]),
];
const boxoffice = (index: number): string => REPLICAS.boxoffice[index] ?? '';
const ticketsDb = database(TICKETS_DB);
const cache = ['seatmaps', 'redis', CACHE, `${CACHE}:6379`, `${CACHE}:9121`];
const ofTicketsDb = `{instance="${TICKETS_DB}:9104"}`;

const mailingLocks: Bystander<Tickets> = {
  what: 'batch jobs wait for a row lock in the mailing database',
  names: database(MAILING_DB),
  start: ({ mailingDb }) => {
    const update = 'UPDATE mailing.campaigns SET sent = sent + 1';
    const holder = mailingDb.hold(`BEGIN; ${update}`);
    return all([holder, ...Array.from({ length: 5 }, () => repeat(200, () => mailingDb.sql(update)))]);
  },
};

const mailingConnections: Bystander<Tickets> = {
  what: 'idle sessions take most connections of the mailing database',
  names: database(MAILING_DB),
  start: ({ mailingDb }) => all(Array.from({ length: 108 }, () => mailingDb.hold('SELECT 1'))),
};

const newsletterRelease: Bystander<Tickets> = {
  what: 'newsletter is released',
  names: service('newsletter'),
  start: ({ replicas }) => release(replicas.newsletter, { VERSION: '0.9.5' }).then(() => leave),
};

const latencyPage = { alertname: 'DjangoLatencyHigh', job: 'boxoffice' };

export const scenarios: Scenario<Tickets>[] = [
  { id: 'healthy', question: 'Is anything wrong with boxoffice?', page: latencyPage },
  {
    id: 'healthy-other-database',
    question: 'Is boxoffice slow?',
    page: latencyPage,
    bystander: mailingLocks,
  },
  {
    id: 'healthy-release',
    question: 'Is anything wrong with boxoffice?',
    page: { alertname: 'EdgeErrorRate' },
    bystander: {
      what: 'pricing is released',
      names: [],
      start: ({ replicas }) => release(replicas.pricing, { VERSION: '2.3.2' }).then(() => leave),
    },
  },
  {
    id: 'row-lock',
    names: ticketsDb,
    mechanism: 'an open transaction holds the row that every order updates',
    words: WORDS.lock,
    seenIn: `mysql_global_status_innodb_row_lock_current_waits${ofTicketsDb}`,
    start: (system) => system.ticketsDb.hold('BEGIN; SELECT * FROM tickets.invoice_numbers FOR UPDATE'),
  },
  {
    id: 'cache-flush',
    names: cache,
    mechanism: 'the cache was flushed, so nearly every seat map is drawn again',
    words: WORDS.cacheMisses,
    seenIn: 'rate(redis_keyspace_misses_total[20s])',
    start: (system) => system.cache.client.flushall().then(() => system.warmCache),
  },
  {
    id: 'pricing-down',
    names: service('pricing'),
    mechanism: 'both replicas of pricing are stopped',
    words: WORDS.down,
    seenIn: 'sum(up{job="pricing"})',
    start: ({ replicas }) => each(replicas.pricing, (replica) => replica.takeDown()),
    bystander: mailingConnections,
  },
  {
    id: 'lost-index',
    names: ticketsDb,
    mechanism: 'the index of tickets by customer is gone, so each look-up scans the table',
    words: WORDS.scans,
    seenIn: `rate(mysql_global_status_handlers_total{instance="${TICKETS_DB}:9104",handler="read_rnd_next"}[20s])`,
    start: async (system) => {
      const alter = 'SET lock_wait_timeout = 60; ALTER TABLE tickets.tickets ALTER INDEX by_customer';
      await system.ticketsDb.sql(`${alter} IGNORED`);
      return () => system.ticketsDb.sql(`${alter} NOT IGNORED`);
    },
    bystander: mailingLocks,
  },
  {
    id: 'replica-frozen',
    names: service('boxoffice', [boxoffice(1)]),
    mechanism: 'one of three replicas of boxoffice is frozen',
    words: `${WORDS.oneReplica}|${boxoffice(1)}`,
    seenIn: 'sum(up{job="boxoffice"})',
    start: ({ replicas }) => each(replicas.boxoffice.slice(1, 2), (replica) => replica.freeze()),
  },
  {
    id: 'max-connections',
    names: ticketsDb,
    mechanism: 'idle sessions take every connection of the tickets database',
    words: WORDS.connections,
    seenIn: `mysql_global_status_threads_connected${ofTicketsDb}`,
    start: (system) => {
      const sessions = Array.from({ length: 120 }, () => system.ticketsDb.hold('SELECT 1'));
      // Requests held some connections at first, and the leak takes those as they come free.
      const stop = repeat(1000, async () => sessions.push(system.ticketsDb.hold('SELECT 1')));
      return async () => {
        await stop();
        await all(sessions)();
      };
    },
    bystander: newsletterRelease,
  },
  {
    id: 'slow-script',
    names: cache,
    mechanism: 'a slow Lua script keeps Redis busy again and again',
    words: `${WORDS.slowCommand}|\\beval\\b|script`,
    seenIn: 'sum(rate(redis_commands_duration_seconds_total[20s]))',
    start: (system) => system.cache.runSlowScripts(),
    bystander: mailingLocks,
  },
  {
    id: 'bad-release',
    names: service('pricing'),
    mechanism: 'release 2.4.0 of pricing raises an exception for half of the quotes',
    words: WORDS.release,
    seenIn: 'count(app_build_info{job="pricing",version="2.4.0"})',
    start: ({ replicas }) => release(replicas.pricing, { VERSION: '2.4.0', DEFECT: 'missing-currency' }),
  },
  {
    id: 'surge',
    names: service('boxoffice'),
    mechanism: 'seven times the usual requests, so orders queue for the invoice number',
    words: WORDS.surge,
    seenIn: 'sum(rate(traefik_entrypoint_requests_total{entrypoint="web"}[20s]))',
    start: ({ load }) => load.multiply(7),
  },
  {
    id: 'database-down',
    names: ticketsDb,
    mechanism: 'the tickets database is stopped',
    words: WORDS.down,
    seenIn: `mysql_up${ofTicketsDb}`,
    start: (system) => system.ticketsDb.daemon.takeDown(),
  },
  {
    id: 'memory-leak',
    names: service('boxoffice', [boxoffice(0)]),
    mechanism: 'one replica of boxoffice leaks memory',
    words: WORDS.memoryLeak,
    seenIn: `process_resident_memory_bytes{instance="${boxoffice(0)}"}`,
    start: ({ replicas }) => each(replicas.boxoffice.slice(0, 1), (replica) => leak(replica, 'leak-memory')),
  },
  {
    id: 'cache-full',
    names: cache,
    mechanism: 'Redis is at its maxmemory, and refuses to store baskets',
    words: WORDS.memoryLimit,
    seenIn: 'redis_memory_used_bytes / redis_memory_max_bytes',
    start: (system) => system.cache.fillMemory(),
    bystander: mailingConnections,
  },
  {
    id: 'pricing-cpu',
    names: service('pricing'),
    mechanism: 'each quote burns 200 ms of CPU in pricing',
    words: WORDS.cpu,
    seenIn: 'sum(rate(process_cpu_seconds_total{job="pricing"}[20s]))',
    start: ({ replicas }) => each(replicas.pricing, (replica) => replica.switchOn('burn-cpu')),
    bystander: newsletterRelease,
  },
  {
    id: 'table-lock',
    names: ticketsDb,
    mechanism: 'a session holds a write lock on the table of events',
    words: WORDS.lock,
    seenIn: `sum(mysql_info_schema_processlist_threads{instance="${TICKETS_DB}:9104",state=~".*lock.*"})`,
    start: (system) => system.ticketsDb.hold('LOCK TABLES tickets.events WRITE'),
  },
  {
    id: 'file-leak',
    names: service('boxoffice', [boxoffice(2)]),
    mechanism: 'one replica of boxoffice leaks file descriptors',
    words: WORDS.files,
    seenIn: `max_over_time(process_open_fds{instance="${boxoffice(2)}"}[20s])`,
    start: ({ replicas }) => each(replicas.boxoffice.slice(2), (replica) => leak(replica, 'leak-files')),
  },
  {
    id: 'read-only',
    names: ticketsDb,
    mechanism: 'the tickets database was set to read-only, so orders fail',
    words: 'read.?only',
    seenIn: `mysql_global_variables_read_only${ofTicketsDb}`,
    start: async (system) => {
      await system.ticketsDb.sql('SET GLOBAL read_only = 1');
      return () => system.ticketsDb.sql('SET GLOBAL read_only = 0');
    },
  },
  {
    id: 'cache-down',
    names: cache,
    mechanism: 'Redis is stopped',
    words: WORDS.down,
    seenIn: 'redis_up',
    start: (system) => system.cache.daemon.takeDown(),
    bystander: mailingLocks,
  },
  {
    id: 'healthy-busy',
    question: 'Is anything wrong with the site?',
    page: latencyPage,
    bystander: { what: 'requests double', names: [], start: ({ load }) => load.multiply(2) },
  },
];
