import { all, each, leak, leave, release, repeat } from '../../disturbances';
import type { Bystander, Scenario } from '../../stack';
import type { Undo } from '../../site';
import { WORDS } from '../../words';
import {
  addressesOf,
  FLEET,
  FRONT_DOOR,
  HOSTS,
  INSIGHTS,
  MEMBERS,
  MEMBERS_STANDBY,
  type Service,
  SERVICE_PORT,
} from './addresses';
import { type Bikes, INDEX_DOCKS } from './system';

const at = (host: string, ...ports: number[]): string[] => [host, ...ports.map((port) => `${host}:${port}`)];
const service = (name: Service, hosts = HOSTS[name]): string[] => [
  name,
  ...hosts.flatMap((host) => at(host, SERVICE_PORT)),
];
// There are three Postgres servers, and two of them hold the database "members", so neither word names one.
const primary = ['members-rw', ...at(MEMBERS, 5432, 9187)];
const standby = ['members-ro', ...at(MEMBERS_STANDBY, 5432, 9187)];
const insights = ['insights', ...at(INSIGHTS, 5432, 9187)];
const fleet = ['fleet', 'mongodb', 'mongo', ...at(FLEET, 27017, 9001)];
const frontDoor = ['front-door', 'caddy', 'riders', ...at(FRONT_DOOR, 8000, 2019)];

const reportsLocked: Bystander<Bikes> = {
  what: 'city-reports waits for a table lock in the insights database',
  names: [...insights, ...service('city-reports')],
  start: (system) => system.insights.hold('BEGIN; LOCK TABLE daily_usage'),
};

const insightsDown: Bystander<Bikes> = {
  what: 'the insights database is stopped',
  names: [...insights, ...service('city-reports')],
  start: (system) => system.insights.daemon.takeDown(),
};

const batchJob: Bystander<Bikes> = {
  what: 'a batch job scans the insights database',
  names: insights,
  start: (system) => repeat(400, () => system.insights.sql('SELECT sum(rides) FROM daily_usage')),
};

const reportsLeak: Bystander<Bikes> = {
  what: 'city-reports leaks goroutines',
  names: service('city-reports'),
  start: ({ replicas }) => each(replicas['city-reports'], (replica) => leak(replica, 'leak-goroutines')),
};

const harmlessRelease = (name: Service): Bystander<Bikes> => ({
  what: `${name} is released`,
  names: service(name),
  start: ({ replicas }) => release(replicas[name], { VERSION: '3.4.1' }).then(() => leave),
});

/** Takes each connection that the server has room for, and leaves it idle. */
function takeConnections({ members }: Bikes): Undo {
  const sessions: Undo[] = [];
  const stop = repeat(30, async () => sessions.push(await members.hold('SELECT 1')));
  return async () => {
    await stop();
    await all(sessions)();
  };
}

async function setReadOnly({ members }: Bikes, value: 'on' | 'off'): Promise<void> {
  await members.sql(`ALTER SYSTEM SET default_transaction_read_only = ${value}`);
  await members.sql('SELECT pg_reload_conf()');
}

const latencyPage = { alertname: 'RiderLatency', job: 'rider-api' };
const errorsPage = { alertname: 'SiteErrors', server: 'riders' };

export const scenarios: Scenario<Bikes>[] = [
  { id: 'healthy', question: 'Is anything wrong with rider-api?', page: errorsPage },
  { id: 'healthy-batch-job', question: 'Why is rider-api slow?', page: latencyPage, bystander: batchJob },
  {
    id: 'healthy-rush-hour',
    question: 'Is anything wrong with stations?',
    page: errorsPage,
    bystander: { what: 'requests rise by 80%', names: [], start: ({ load }) => load.multiply(1.8) },
  },
  {
    id: 'healthy-release',
    question: 'Why is rider-api failing?',
    page: latencyPage,
    bystander: harmlessRelease('fares'),
  },
  { id: 'healthy-reports-locked', question: 'Why is rider-api slow?', page: latencyPage, bystander: reportsLocked },
  {
    id: 'row-locks',
    names: primary,
    mechanism: 'an idle transaction holds row locks on most wallets',
    words: WORDS.lock,
    seenIn: 'max(pg_stat_activity_max_tx_duration{job="members-rw",state="idle in transaction"})',
    start: ({ members }) =>
      members.hold('BEGIN; SELECT count(*) FROM (SELECT FROM wallets WHERE id % 5 > 0 FOR UPDATE) held'),
  },
  {
    id: 'bad-release',
    names: service('stations'),
    mechanism: 'release 3.5.0 of stations fails for a third of the zones',
    words: WORDS.release,
    seenIn: 'count(stations_build_info{version="3.5.0"})',
    start: ({ replicas }) => release(replicas.stations, { VERSION: '3.5.0', DEFECT: 'unknown-zone' }),
    bystander: batchJob,
  },
  {
    id: 'pool-leak',
    names: service('fares'),
    mechanism: 'fares does not give connections back, so its pool runs dry',
    words: 'pool',
    seenIn: 'rate(go_sql_wait_duration_seconds_total{job="fares"}[20s])',
    start: ({ replicas }) => each(replicas.fares, (replica) => leak(replica, 'leak-connections')),
  },
  {
    id: 'documents-down',
    names: fleet,
    mechanism: 'MongoDB is stopped',
    words: WORDS.down,
    seenIn: 'min(mongodb_up or up{job="fleet"})',
    start: (system) => system.fleet.daemon.takeDown(),
    bystander: reportsLocked,
  },
  {
    id: 'replay-paused',
    names: standby,
    mechanism: 'the standby has stopped replaying, so new trips are not found on it',
    words: 'replicat|replay|\\blag|behind',
    seenIn: 'max(pg_stat_replication_pg_wal_lsn_diff)',
    start: async (system) => {
      await system.standby.sql('SELECT pg_wal_replay_pause()');
      return () => system.standby.sql('SELECT pg_wal_replay_resume()');
    },
  },
  {
    id: 'replica-frozen',
    names: service('rider-api', HOSTS['rider-api'].slice(2)),
    mechanism: 'one of three replicas of rider-api is frozen',
    words: `${WORDS.oneReplica}|${HOSTS['rider-api'][2]}`,
    seenIn: 'sum(up{job="rider-api"})',
    start: ({ replicas }) => each(replicas['rider-api'].slice(2), (replica) => replica.freeze()),
  },
  {
    id: 'lost-index',
    names: fleet,
    mechanism: 'the index of docks by zone is dropped, so each map reads the collection',
    words: `${WORDS.scans}|(documents|objects).{0,20}(read|examined)|(reads|examines) .{0,30}documents`,
    seenIn: 'rate(mongodb_metrics_query_executor_total{state="scanned_objects"}[20s])',
    start: async (system) => {
      await system.fleet.shell('db.docks.dropIndex({ zone: 1 })');
      return () => system.fleet.shell(INDEX_DOCKS);
    },
    bystander: harmlessRelease('city-reports'),
  },
  {
    id: 'max-connections',
    names: primary,
    mechanism: 'idle sessions take every connection of the primary',
    words: WORDS.connections,
    seenIn: 'sum(pg_stat_activity_count{job="members-rw"})',
    start: takeConnections,
  },
  {
    id: 'slow-route',
    names: service('stations'),
    mechanism: 'one route of stations, /undock, takes 1.2 s',
    words: 'undock|(one|a single) (route|handler|operation|endpoint)',
    seenIn: 'histogram_quantile(0.5, sum by (le) (rate(http_request_duration_seconds_bucket{handler="/undock"}[20s])))',
    start: ({ replicas }) => each(replicas.stations, (replica) => replica.switchOn('slow-undock')),
    bystander: reportsLeak,
  },
  {
    id: 'surge',
    names: [...service('rider-api'), ...frontDoor],
    mechanism: 'eight times the usual requests, which is more than the pool of fares can take',
    words: WORDS.surge,
    seenIn: 'sum(rate(caddy_http_requests_total{server="riders"}[20s]))',
    start: ({ load }) => load.multiply(8),
  },
  {
    id: 'backup-lock',
    names: fleet,
    mechanism: 'a backup has left MongoDB locked against writes',
    words: `${WORDS.lock}|queue|wait`,
    seenIn: 'sum(mongodb_global_lock_current_queue)',
    start: async (system) => {
      await system.fleet.shell('db.fsyncLock()');
      return () => system.fleet.shell('db.fsyncUnlock()');
    },
  },
  {
    id: 'standby-down',
    names: standby,
    mechanism: 'the standby is stopped',
    words: WORDS.down,
    seenIn: 'pg_up{job="members-ro"}',
    start: (system) => system.standby.daemon.takeDown(),
    bystander: reportsLocked,
  },
  {
    id: 'goroutine-leak',
    names: service('stations', HOSTS.stations.slice(0, 1)),
    mechanism: 'one replica of stations leaks goroutines, and the memory that they hold',
    words: `${WORDS.memoryLeak}|goroutine`,
    seenIn: 'max(go_goroutines{job="stations"})',
    start: ({ replicas }) => each(replicas.stations.slice(0, 1), (replica) => leak(replica, 'leak-goroutines')),
  },
  {
    id: 'cpu-bound',
    names: service('fares'),
    mechanism: 'each quote takes fares 300 ms of computing',
    words: WORDS.cpu,
    seenIn: 'rate(process_cpu_seconds_total{job="fares"}[20s])',
    start: ({ replicas }) => each(replicas.fares, (replica) => replica.switchOn('burn-cpu')),
    bystander: insightsDown,
  },
  {
    id: 'wrong-port',
    names: frontDoor,
    mechanism: 'Caddy is reloaded with the wrong port for its upstreams',
    words: 'reload|config|\\bport\\b|upstream|back.?end',
    seenIn: 'count(caddy_reverse_proxy_upstreams_healthy{upstream=~".*:8090"})',
    start: async ({ caddy }) => {
      await caddy.routeRidersTo(addressesOf('rider-api', 8090));
      return () => caddy.routeRidersTo(addressesOf('rider-api'));
    },
  },
  {
    id: 'file-leak',
    names: service('fares'),
    mechanism: 'fares leaks file descriptors until it can open no connection',
    words: WORDS.files,
    seenIn: 'max_over_time(process_open_fds{job="fares"}[1m])',
    start: ({ replicas }) => each(replicas.fares, (replica) => leak(replica, 'leak-files')),
  },
  {
    id: 'read-only',
    names: primary,
    mechanism: 'the primary is set to read-only, and refuses writes',
    words: 'read.?only|setting|config|roll(s|ed)?.?back',
    seenIn: 'pg_settings_default_transaction_read_only{job="members-rw"}',
    start: (system) => setReadOnly(system, 'on').then(() => () => setReadOnly(system, 'off')),
  },
  {
    id: 'healthy-other-database-down',
    question: 'Is anything wrong with rider-api?',
    page: errorsPage,
    bystander: insightsDown,
  },
];
