import { all, each, leak, leave, release, repeat } from '../../disturbances';
import type { Bystander, Scenario } from '../../stack';
import type { Undo } from '../../site';
import { WORDS } from '../../words';
import { BROKER, CACHE, NGINX, REPLICAS, type Service, SHOP_DB, STAFF_DB } from './addresses';
import type { Groceries } from './system';

const machine = (host: string, ...ports: number[]): string[] => [host, ...ports.map((port) => `${host}:${port}`)];
const service = (name: Service): string[] => [name, ...REPLICAS[name]];
const [firstShopfront = '', , lastShopfront = ''] = REPLICAS.shopfront;

const NAMES = {
  nginx: ['nginx', ...machine(NGINX, 8080, 9113)],
  shopDb: ['mysqld', 'mysql', 'mariadb', ...machine(SHOP_DB, 3306, 9104)],
  staffDb: ['postgres', ...machine(STAFF_DB, 5432, 9187)],
  cache: ['redis', ...machine(CACHE, 6379, 9121)],
  broker: ['rabbitmq', `rabbit@${BROKER}`, ...machine(BROKER, 5672, 15692)],
};

const staffLock: Bystander<Groceries> = {
  what: 'a migration locks the table of shifts, so rota is slow and fails',
  names: [...NAMES.staffDb, ...service('rota')],
  start: ({ staffDb }) => staffDb.hold('BEGIN; LOCK TABLE shifts'),
};

const payroll: Bystander<Groceries> = {
  what: 'the payroll job scans the staff database',
  names: NAMES.staffDb,
  start: ({ staffDb }) => repeat(400, () => staffDb.sql('SELECT SUM(hours) FROM shifts')),
};

const rotaStopped: Bystander<Groceries> = {
  what: 'rota is stopped',
  names: service('rota'),
  start: ({ replicas }) => each(replicas.rota, (replica) => replica.takeDown()),
};

const restarted = (name: Service): Bystander<Groceries> => ({
  what: `${name} is released`,
  names: [],
  start: ({ replicas }) => release(replicas[name], {}).then(() => leave),
});

const slowPage = { alertname: 'HighLatency', job: 'shopfront' };
const errorPage = { alertname: 'HighErrorRate', job: 'shopfront' };

export const scenarios: Scenario<Groceries>[] = [
  { id: 'healthy-payroll', question: 'Is shopfront slow?', page: slowPage, bystander: payroll },
  { id: 'healthy-staff-lock', question: 'Is anything wrong with shopfront?', page: errorPage, bystander: staffLock },
  { id: 'healthy-rota-stopped', question: 'Is checkout failing?', page: slowPage, bystander: rotaStopped },
  {
    id: 'van-locked',
    names: NAMES.shopDb,
    mechanism: 'a forgotten transaction holds the row of the van that each order books',
    words: WORDS.lock,
    seenIn: 'mysql_global_status_innodb_row_lock_current_waits',
    start: ({ shopDb }) => shopDb.hold('BEGIN; UPDATE shop.vans SET booked = 0'),
    bystander: payroll,
  },
  {
    id: 'cache-shrunk',
    names: NAMES.cache,
    mechanism: 'the maxmemory of Redis was lowered, so it evicts most pages and they are rendered again',
    words: `${WORDS.cacheMisses}|${WORDS.memoryLimit}|evict`,
    seenIn: 'rate(redis_keyspace_misses_total[20s])',
    start: async ({ cache, cachePages }) => {
      await cache.client.config('SET', 'maxmemory-policy', 'allkeys-lru');
      await cache.client.config('SET', 'maxmemory', '5mb');
      return async () => {
        await cache.client.config('SET', 'maxmemory', '48mb');
        await cachePages();
      };
    },
  },
  {
    id: 'checkout-stopped',
    names: service('checkout'),
    mechanism: 'both replicas of checkout are stopped',
    words: WORDS.down,
    seenIn: 'sum(up{job="checkout"})',
    start: ({ replicas }) => each(replicas.checkout, (replica) => replica.takeDown()),
    bystander: staffLock,
  },
  {
    id: 'broker-disk-alarm',
    names: NAMES.broker,
    mechanism: 'RabbitMQ has less free disk than its limit, and blocks publishers',
    words: 'disk|alarm|block.{0,20}publish',
    seenIn: 'rabbitmq_disk_space_available_bytes / rabbitmq_disk_space_available_limit_bytes',
    start: async ({ broker }) => {
      await broker.control('set_disk_free_limit', '100000GB');
      return () => broker.control('set_disk_free_limit', '50MB');
    },
  },
  {
    id: 'email-index',
    names: NAMES.shopDb,
    mechanism: 'the index of orders by email is out of use, so each history scans the table',
    words: WORDS.scans,
    seenIn: 'rate(mysql_global_status_handlers_total{handler="read_rnd_next"}[20s])',
    start: async ({ shopDb }) => {
      const mark = (state: string): Promise<string> =>
        shopDb.sql(`ALTER TABLE shop.orders WAIT 90 ALTER INDEX by_email ${state}`);
      await mark('IGNORED');
      return () => mark('NOT IGNORED');
    },
  },
  {
    id: 'picker-frozen',
    names: service('picker'),
    mechanism: 'the only consumer is frozen, so picking lists pile up',
    words: `${WORDS.down}|${WORDS.backlog}`,
    seenIn: 'sum(rabbitmq_queue_messages)',
    start: ({ replicas }) => each(replicas.picker, (replica) => replica.freeze()),
  },
  {
    id: 'connection-leak',
    names: NAMES.shopDb,
    mechanism: 'a script leaks sessions until the shop database refuses new ones',
    words: WORDS.connections,
    seenIn: 'mysql_global_status_threads_connected',
    start: ({ shopDb }) => {
      const leaked: Undo[] = [];
      const stop = repeat(120, async () => leaked.push(shopDb.hold('DO 1')));
      return () => Promise.resolve(stop()).then(all(leaked));
    },
    bystander: restarted('rota'),
  },
  {
    id: 'voucher-release',
    names: service('checkout'),
    mechanism: 'a release of checkout fails two orders in three',
    words: WORDS.release,
    seenIn: 'time() - min(process_start_time_seconds{job="checkout"})',
    start: ({ replicas }) => release(replicas.checkout, { DEFECT: 'vouchers' }),
  },
  {
    id: 'healthy-checkout-release',
    question: 'Is anything wrong with checkout?',
    page: errorPage,
    bystander: restarted('checkout'),
  },
  {
    id: 'cache-script',
    names: NAMES.cache,
    mechanism: 'a Lua script blocks Redis again and again',
    words: `${WORDS.slowCommand}|\\beval\\b|script`,
    seenIn: 'sum(rate(redis_commands_duration_seconds_total[20s]))',
    start: ({ cache }) => cache.runSlowScripts(),
    bystander: staffLock,
  },
  {
    id: 'shopfront-frozen',
    names: ['shopfront', lastShopfront],
    mechanism: 'one of three replicas of shopfront is frozen, and nginx still sends it requests',
    words: `${WORDS.oneReplica}|${lastShopfront}`,
    seenIn: 'sum(up{job="shopfront"})',
    start: ({ replicas }) => each(replicas.shopfront.slice(-1), (replica) => replica.freeze()),
  },
  {
    id: 'rush',
    names: [...service('shopfront'), ...NAMES.nginx],
    mechanism: 'eight times the usual shoppers, whose orders queue for the van',
    words: WORDS.surge,
    seenIn: 'rate(nginx_http_requests_total[20s])',
    start: ({ shoppers }) => shoppers.multiply(8),
  },
  {
    id: 'offers-cpu',
    names: service('checkout'),
    mechanism: 'checkout spends 350 ms of CPU on the offers of each order',
    words: WORDS.cpu,
    seenIn: 'sum(rate(process_cpu_seconds_total{job="checkout"}[20s]))',
    start: ({ replicas }) => each(replicas.checkout, (replica) => replica.switchOn('try-every-offer')),
    bystander: payroll,
  },
  {
    id: 'shop-database-stopped',
    names: NAMES.shopDb,
    mechanism: 'the shop database is stopped',
    words: WORDS.down,
    seenIn: 'mysql_up',
    start: ({ shopDb }) => shopDb.daemon.takeDown(),
  },
  {
    id: 'image-leak',
    names: ['shopfront', firstShopfront],
    mechanism: 'one replica of shopfront keeps every image in memory',
    words: WORDS.memoryLeak,
    seenIn: `process_resident_memory_bytes{instance="${firstShopfront}"}`,
    start: ({ replicas }) => each(replicas.shopfront.slice(0, 1), (replica) => leak(replica, 'keep-images')),
  },
  {
    id: 'nginx-stopped',
    names: NAMES.nginx,
    mechanism: 'nginx is stopped',
    words: WORDS.down,
    seenIn: 'nginx_up',
    start: ({ nginx }) => nginx.takeDown(),
  },
];
