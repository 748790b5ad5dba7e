import { randomInt } from 'node:crypto';
import { answers, type Program, requireProgram, run } from '@inquest/programs';
import { Load } from '../../load';
import { startBlackboxExporter, startNodeExporter } from '../../parts/exporters';
import { type MariaDb, startMariaDb } from '../../parts/mariadb';
import { startNginx } from '../../parts/nginx';
import { type Postgres, startPostgres } from '../../parts/postgres';
import { type RabbitMq, startRabbitMq } from '../../parts/rabbitmq';
import { type RedisServer, startRedis } from '../../parts/redis';
import type { Daemon, Site } from '../../site';
import {
  BLACKBOX_EXPORTER,
  BROKER,
  CACHE,
  INTERNAL,
  NGINX,
  NODE_EXPORTER,
  REPLICAS,
  type Service,
  SHOP_DB,
  STAFF_DB,
  WEB,
} from './addresses';

const PRODUCTS = 4000;
const CUSTOMERS = 300_000;
const SHIFTS = 300_000;
const MODULES = ['flask', 'pika', 'prometheus_client', 'psycopg2', 'pymysql', 'redis'];

const GUNICORN: Program = {
  title: 'gunicorn and Flask',
  commands: ['gunicorn'],
  accepts: (path) =>
    Promise.all(MODULES.map((name) => run(path, ['--check-config', `${name}:__dir__`]))).then(() => true),
  apt: ['gunicorn', ...MODULES.map((name) => `python3-${name.replace('_', '-')}`)],
};

const SHOP_SCHEMA = `USE shop;
  CREATE TABLE vans (id INT PRIMARY KEY, booked INT) SELECT 1 AS id, 0 AS booked;
  CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, email VARCHAR(40))
    SELECT CONCAT('customer-', seq % ${CUSTOMERS}, '@example.com') AS email FROM seq_1_to_1600000;
  CREATE INDEX by_email ON orders (email)`;

const STAFF_SCHEMA = `
  CREATE TABLE shifts AS SELECT id, 8 AS hours FROM generate_series(0, ${SHIFTS}) AS id;
  ALTER TABLE shifts ADD PRIMARY KEY (id)`;

const upstream = (service: Service): string =>
  `upstream ${service} { ${REPLICAS[service].map((address) => `server ${address} max_fails=0;`).join(' ')} }`;

const SERVERS = `
  ${upstream('shopfront')} ${upstream('checkout')} ${upstream('rota')}
  proxy_read_timeout 5s;
  server { listen ${WEB}; location / { proxy_pass http://shopfront; } location /rota { proxy_pass http://rota; } }
  server { listen ${INTERNAL}; location / { proxy_pass http://checkout; } }`;

export interface Groceries {
  nginx: Daemon;
  replicas: Record<Service, Daemon[]>;
  shopDb: MariaDb;
  staffDb: Postgres;
  cache: RedisServer;
  broker: RabbitMq;
  shoppers: Load;
  cachePages(): Promise<unknown>;
}

async function startServices(site: Site): Promise<Groceries['replicas']> {
  const command = await requireProgram(GUNICORN);
  const env = { SHOP_DB, STAFF_DB, CACHE, BROKER, CHECKOUT_URL: `http://${INTERNAL}`, PYTHONDONTWRITEBYTECODE: '1' };
  const start = (service: Service): Promise<Daemon[]> =>
    Promise.all(
      REPLICAS[service].map((address) =>
        site.run({
          address,
          command,
          args: ['-b', address, '--chdir', __dirname, '--threads=40', '-t', '180', '--graceful-timeout=2', 'app:app'],
          env: { ...env, SERVICE: service },
          isReady: () => answers(`http://${address}/metrics`),
        }),
      ),
    );
  return {
    shopfront: await start('shopfront'),
    checkout: await start('checkout'),
    picker: await start('picker'),
    rota: await start('rota'),
  };
}

export async function startGroceries(site: Site): Promise<Groceries> {
  const shopDb = await startMariaDb(site, SHOP_DB, 'shop');
  const [broker, staffDb, cache] = await Promise.all([
    startRabbitMq(site, BROKER),
    startPostgres(site, STAFF_DB, 'staff', STAFF_SCHEMA),
    startRedis(site, CACHE),
    shopDb.sql(SHOP_SCHEMA),
  ]);
  const cachePages = (): Promise<unknown> =>
    Promise.all(Array.from({ length: PRODUCTS }, (_, number) => cache.client.set(`page:${number}`, 'x'.repeat(3000))));
  await cachePages();
  const replicas = await startServices(site);
  const nginx = await startNginx(site, NGINX, SERVERS);
  await startNodeExporter(site, NODE_EXPORTER);
  await startBlackboxExporter(site, BLACKBOX_EXPORTER);

  const shoppers = new Load([
    { perSecond: 8, url: () => `http://${WEB}/products/${randomInt(PRODUCTS)}` },
    { perSecond: 2.5, url: () => `http://${WEB}/account/${randomInt(CUSTOMERS)}` },
    { perSecond: 3, method: 'POST', url: () => `http://${WEB}/buy/${randomInt(CUSTOMERS)}` },
  ]);
  site.atEnd(() => shoppers.stop());
  const staff = new Load([{ perSecond: 1.5, url: () => `http://${WEB}/rota/${randomInt(SHIFTS)}` }]);
  site.atEnd(() => staff.stop());
  return { nginx, replicas, shopDb, staffDb, cache, broker, shoppers, cachePages };
}
