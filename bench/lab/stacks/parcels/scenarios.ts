import { all, each, leak, leave, release, repeat } from '../../disturbances';
import type { Bystander, Scenario } from '../../stack';
import type { Undo } from '../../site';
import { WORDS } from '../../words';
import { BROKER, HOSTS, LEDGER, POSTCODES, type Service, WAREHOUSE } from './addresses';
import type { Parcels } from './system';

const at = (host: string, ...ports: number[]): string[] => [host, ...ports.map((port) => `${host}:${port}`)];
const service = (name: Service, hosts = HOSTS[name]): string[] => [
  name,
  ...hosts.flatMap((host) => at(host, 3000, 9464)),
];
// There are two Postgres servers, so "postgres" names neither.
const ledger = ['ledger-db', ...at(LEDGER, 5432, 9187)];
const warehouse = ['warehouse-db', ...at(WAREHOUSE, 5432, 9187)];
const postcodes = ['postcodes', 'redis', ...at(POSTCODES, 6379, 9121)];
const broker = ['broker', 'rabbitmq', `rabbit@${BROKER}`, ...at(BROKER, 5672, 15692)];
const tracking = [...service('tracking-web'), 'be_tracking'];

/** Opens sessions up to a number, or as the server has room for them, and leaves them idle. */
function hogConnections(database: Parcels['ledger'], most: number): Undo {
  const sessions: Undo[] = [];
  const stop = repeat(20, async () => sessions.length < most && sessions.push(await database.hold('SELECT 1')));
  return async () => {
    await stop();
    await all(sessions)();
  };
}

const warehouseLock: Bystander<Parcels> = {
  what: 'reports wait for a table lock in the warehouse database',
  names: warehouse,
  start: async (system) => {
    const holder = await system.warehouse.hold('BEGIN; LOCK TABLE monthly_totals');
    const report = (): Undo => repeat(500, () => system.warehouse.sql('SELECT * FROM monthly_totals'));
    return all([holder, report(), report(), report()]);
  },
};

const warehouseConnections: Bystander<Parcels> = {
  what: 'idle sessions take most connections of the warehouse database',
  names: warehouse,
  start: (system) => hogConnections(system.warehouse, 50),
};

const harmlessRelease = (name: Service): Bystander<Parcels> => ({
  what: `${name} is released`,
  names: service(name),
  start: ({ replicas }) => release(replicas[name], { VERSION: '1.8.1' }).then(() => leave),
});

const latencyPage = { alertname: 'SlowRequests', job: 'tracking-web' };

export const scenarios: Scenario<Parcels>[] = [
  { id: 'healthy', question: 'Is anything wrong with tracking-web?', page: latencyPage },
  {
    id: 'healthy-other-database',
    question: 'Why is tracking-web slow?',
    page: latencyPage,
    bystander: warehouseLock,
  },
  {
    id: 'healthy-busy',
    question: 'Is anything wrong with shipments?',
    page: { alertname: 'BackendErrors', proxy: 'be_tracking' },
    bystander: { what: 'requests double', names: [], start: ({ load }) => load.multiply(2) },
  },
  {
    id: 'table-lock',
    names: ledger,
    mechanism: 'an idle transaction holds an ACCESS EXCLUSIVE lock on the table of consignments',
    words: WORDS.lock,
    seenIn: 'sum(pg_locks_count{job="ledger-db",mode="accessexclusivelock"})',
    start: (system) => system.ledger.hold('BEGIN; LOCK TABLE consignments'),
  },
  {
    id: 'consumer-down',
    names: service('label-printer'),
    mechanism: 'the only consumer of the queue is stopped',
    words: `${WORDS.down}|no consumer`,
    seenIn: 'sum(rabbitmq_queue_consumers)',
    start: ({ replicas }) => each(replicas['label-printer'], (replica) => replica.takeDown()),
  },
  {
    id: 'event-loop',
    names: service('geocoder'),
    mechanism: 'each request blocks the event loop of geocoder for 220 ms',
    words: WORDS.cpu,
    seenIn: 'nodejs_eventloop_utilization{job="geocoder"}',
    start: ({ replicas }) => each(replicas.geocoder, (replica) => replica.switchOn('block-event-loop')),
    bystander: warehouseLock,
  },
  {
    id: 'max-connections',
    names: ledger,
    mechanism: 'idle sessions take every connection of the ledger database',
    words: WORDS.connections,
    seenIn: 'sum(pg_stat_activity_count{job="ledger-db"})',
    start: (system) => hogConnections(system.ledger, 60),
  },
  {
    id: 'bad-release',
    names: tracking,
    mechanism: 'release 1.9.0 of tracking-web fails a third of the look-ups',
    words: WORDS.release,
    seenIn: 'count(target_info{job="tracking-web",service_version="1.9.0"})',
    start: ({ replicas }) => release(replicas['tracking-web'], { VERSION: '1.9.0', DEFECT: 'missing-template' }),
    bystander: warehouseConnections,
  },
  {
    id: 'cache-frozen',
    names: postcodes,
    mechanism: 'Redis is frozen',
    words: WORDS.down,
    seenIn: 'up{job="postcodes"}',
    start: (system) => system.postcodes.daemon.freeze(),
  },
  {
    id: 'lost-index',
    names: ledger,
    mechanism: 'the index of scans by parcel is dropped, so each look-up reads the table',
    words: WORDS.scans,
    seenIn: 'sum(rate(pg_stat_database_tup_returned{job="ledger-db"}[20s]))',
    start: async (system) => {
      await system.ledger.sql('DROP INDEX scans_by_parcel');
      return () => system.ledger.sql('CREATE INDEX scans_by_parcel ON scans (parcel)');
    },
    bystander: harmlessRelease('invoice-exporter'),
  },
  {
    id: 'broker-memory-alarm',
    names: broker,
    mechanism: 'RabbitMQ is above its memory watermark, and blocks publishers',
    words: `${WORDS.memoryLimit}|alarm|watermark|block.{0,20}publish`,
    seenIn: 'rabbitmq_process_resident_memory_bytes / rabbitmq_resident_memory_limit_bytes',
    start: async (system) => {
      await system.broker.control('set_vm_memory_high_watermark', 'absolute', '40MB');
      return () => system.broker.control('set_vm_memory_high_watermark', 'absolute', '1GB');
    },
  },
  {
    id: 'replica-down',
    names: service('shipments', HOSTS.shipments.slice(1)),
    mechanism: 'one of two replicas of shipments is stopped, and its callers still try it',
    words: `${WORDS.oneReplica}|${HOSTS.shipments[1]}`,
    seenIn: 'sum(up{job="shipments"})',
    start: ({ replicas }) => each(replicas.shipments.slice(1), (replica) => replica.takeDown()),
    bystander: warehouseLock,
  },
  {
    id: 'pool-leak',
    names: service('shipments'),
    mechanism: 'shipments does not give connections back, so its pool runs dry',
    words: 'pool',
    seenIn: 'sum(db_client_connection_count{job="shipments",db_client_connection_state="used"})',
    start: ({ replicas }) => each(replicas.shipments, (replica) => leak(replica, 'leak-connections')),
  },
  {
    id: 'cache-flush',
    names: postcodes,
    mechanism: 'the cache was flushed, so nearly every postcode is looked up again',
    words: WORDS.cacheMisses,
    seenIn: 'rate(redis_keyspace_misses_total[20s])',
    start: (system) => system.postcodes.client.flushall().then(() => system.warmCache),
    bystander: warehouseConnections,
  },
  {
    id: 'slow-consumer',
    names: service('label-printer'),
    mechanism: 'release 1.9.0 of label-printer takes two seconds for each message',
    words: `${WORDS.release}|${WORDS.backlog}`,
    seenIn: 'sum(rabbitmq_queue_messages_ready)',
    start: ({ replicas }) => release(replicas['label-printer'], { VERSION: '1.9.0', DEFECT: 'slow-fonts' }),
  },
  {
    id: 'database-down',
    names: ledger,
    mechanism: 'the ledger database is stopped',
    words: WORDS.down,
    seenIn: 'pg_up{job="ledger-db"}',
    start: (system) => system.ledger.daemon.takeDown(),
    bystander: warehouseLock,
  },
  {
    id: 'surge',
    names: [...tracking, 'public'],
    mechanism: 'eight times the usual requests, which is more than geocoder and label-printer can take',
    words: WORDS.surge,
    seenIn: 'rate(haproxy_frontend_http_requests_total{proxy="public"}[20s])',
    start: ({ load }) => load.multiply(8),
  },
  {
    id: 'query-in-a-loop',
    names: service('shipments'),
    mechanism: 'release 1.9.0 of shipments makes 60 queries where it made one',
    words: `${WORDS.release}|more (queries|calls)|queries (for each|per) request`,
    seenIn: 'sum(rate(db_client_operation_duration_count{job="shipments"}[20s]))',
    start: ({ replicas }) => release(replicas.shipments, { VERSION: '1.9.0', DEFECT: 'query-in-a-loop' }),
  },
  {
    id: 'memory-leak',
    names: service('tracking-web', HOSTS['tracking-web'].slice(0, 1)),
    mechanism: 'one replica of tracking-web leaks memory',
    words: `${WORDS.memoryLeak}|heap.{0,40}(grow|grew|rose|rising|climb)`,
    seenIn: 'max(sum by (instance) (v8js_memory_heap_used{job="tracking-web"}))',
    start: ({ replicas }) => each(replicas['tracking-web'].slice(0, 1), (replica) => leak(replica, 'leak-memory')),
  },
  {
    id: 'both-databases-locked',
    names: ledger,
    mechanism: 'an idle transaction holds an ACCESS EXCLUSIVE lock on the table of depots',
    words: WORDS.lock,
    seenIn: 'sum(pg_locks_count{job="ledger-db",mode="accessexclusivelock"})',
    start: (system) => system.ledger.hold('BEGIN; LOCK TABLE depots'),
    bystander: warehouseLock,
  },
  {
    id: 'healthy-release',
    question: 'Is anything wrong with tracking-web?',
    page: latencyPage,
    bystander: harmlessRelease('label-printer'),
  },
];
