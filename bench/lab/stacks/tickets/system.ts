import { randomInt } from 'node:crypto';
import { answers, type Program, requireProgram, run } from '@inquest/programs';
import { repeat } from '../../disturbances';
import { Load } from '../../load';
import { startBlackboxExporter, startNodeExporter } from '../../parts/exporters';
import { type MariaDb, startMariaDb } from '../../parts/mariadb';
import { type RedisServer, startRedis } from '../../parts/redis';
import type { Daemon, Site } from '../../site';
import {
  BLACKBOX_EXPORTER,
  CACHE,
  MAILING_DB,
  NODE_EXPORTER,
  REPLICAS,
  type Service,
  TICKETS_DB,
  TRAEFIK,
} from './addresses';

const EVENTS = 3000;
const SUBSCRIBERS = 200_000;
const OPEN_FILES = 256;

const GUNICORN: Program = {
  title: 'gunicorn, Django and django-prometheus',
  commands: ['gunicorn'],
  accepts: (path) => run(path, ['--check-config', 'django_redis:get_redis_connection']).then(() => true),
  apt: ['gunicorn', 'python3-django', 'python3-django-prometheus', 'python3-mysqldb', 'python3-django-redis'],
};

const SETTINGS: Record<Service, NodeJS.ProcessEnv> = {
  boxoffice: {
    VERSION: '5.12.0',
    DB_HOST: TICKETS_DB,
    DB_NAME: 'tickets',
    CACHE_URL: `redis://${CACHE}:6379/0`,
    PRICING_URL: `http://${TRAEFIK.internal}`,
  },
  pricing: { VERSION: '2.3.1' },
  newsletter: { VERSION: '0.9.4', DB_HOST: MAILING_DB, DB_NAME: 'mailing' },
};

export interface Tickets {
  replicas: Record<Service, Daemon[]>;
  ticketsDb: MariaDb;
  mailingDb: MariaDb;
  cache: RedisServer;
  load: Load;
  warmCache(): Promise<unknown>;
}

async function startService(site: Site, service: Service): Promise<Daemon[]> {
  const gunicorn = await requireProgram(GUNICORN);
  const flags = ['--threads=48', '--keep-alive=75', '--graceful-timeout=2', '--timeout=120', `--chdir=${__dirname}`];
  const start = (address: string): Promise<Daemon> =>
    site.run({
      address,
      command: 'prlimit',
      args: [`--nofile=${OPEN_FILES}`, gunicorn, `--bind=${address}`, ...flags, 'app:application'],
      env: { ...SETTINGS[service], SERVICE: service, PYTHONDONTWRITEBYTECODE: '1' },
      isReady: () => answers(`http://${address}/healthz`),
    });
  return Promise.all(REPLICAS[service].map(start));
}

async function startTraefik(site: Site): Promise<void> {
  const command = await requireProgram({ title: 'Traefik', commands: ['traefik'], conda: ['traefik'] });
  const pool = (addresses: string[]): object => ({
    loadBalancer: {
      servers: addresses.map((address) => ({ url: `http://${address}` })),
      healthCheck: { path: '/healthz', interval: '2s', timeout: '1900ms' },
    },
  });
  const routes = site.write('routes.yml', {
    http: {
      routers: {
        www: { entryPoints: ['web'], rule: 'PathPrefix(`/`)', service: 'boxoffice' },
        newsletter: { entryPoints: ['web'], rule: 'PathPrefix(`/newsletter`)', service: 'newsletter' },
        quotes: { entryPoints: ['internal'], rule: 'PathPrefix(`/`)', service: 'pricing' },
      },
      services: Object.fromEntries(Object.entries(REPLICAS).map(([name, addresses]) => [name, pool(addresses)])),
    },
  });
  const config = site.write('traefik.yml', {
    global: { checkNewVersion: false, sendAnonymousUsage: false },
    entryPoints: Object.fromEntries(Object.entries(TRAEFIK).map(([name, address]) => [name, { address }])),
    metrics: { prometheus: { entryPoint: 'metrics' } },
    providers: { file: { filename: routes } },
  });
  const isReady = (): Promise<boolean> => answers(`http://${TRAEFIK.web}/healthz`);
  await site.run({ address: TRAEFIK.web, command, args: [`--configFile=${config}`], isReady });
}

async function startDatabases(site: Site): Promise<[MariaDb, MariaDb]> {
  const ticketsDb = await startMariaDb(site, TICKETS_DB, 'tickets');
  await ticketsDb.sql(`USE tickets;
    CREATE TABLE events (id INT PRIMARY KEY, title TEXT) SELECT seq AS id, MD5(seq) AS title FROM seq_0_to_${EVENTS};
    CREATE TABLE invoice_numbers (id INT PRIMARY KEY, latest INT) SELECT 1 AS id, 0 AS latest;
    CREATE TABLE tickets (id INT AUTO_INCREMENT PRIMARY KEY, event INT, customer INT)
      SELECT seq % ${EVENTS} AS event, seq % 200000 AS customer FROM seq_1_to_2000000;
    CREATE INDEX by_customer ON tickets (customer)`);
  const mailingDb = await startMariaDb(site, MAILING_DB, 'mailing');
  await mailingDb.sql(`USE mailing;
    CREATE TABLE subscribers (id INT PRIMARY KEY, opened INT) SELECT seq AS id, 0 AS opened FROM seq_0_to_${SUBSCRIBERS};
    CREATE TABLE campaigns (id INT PRIMARY KEY, sent INT) SELECT 1 AS id, 0 AS sent`);
  return [ticketsDb, mailingDb];
}

export async function startTickets(site: Site): Promise<Tickets> {
  const [ticketsDb, mailingDb] = await startDatabases(site);
  const cache = await startRedis(site, CACHE);
  const warmCache = (): Promise<unknown> =>
    cache.client.mset(Array.from({ length: EVENTS }, (_, event) => [`:1:seat-map:${event}`, '500']).flat());
  await warmCache();
  const replicas = {
    boxoffice: await startService(site, 'boxoffice'),
    pricing: await startService(site, 'pricing'),
    newsletter: await startService(site, 'newsletter'),
  };
  await startTraefik(site);
  await startNodeExporter(site, NODE_EXPORTER);
  await startBlackboxExporter(site, BLACKBOX_EXPORTER);

  const web = `http://${TRAEFIK.web}`;
  const load = new Load([
    { perSecond: 8, url: () => `${web}/events/${randomInt(EVENTS)}` },
    { perSecond: 2.5, url: () => `${web}/customers/${randomInt(200_000)}/tickets` },
    { perSecond: 4, method: 'POST', url: () => `${web}/events/${randomInt(EVENTS)}/orders` },
  ]);
  const readers = new Load([{ perSecond: 2, url: () => `${web}/newsletter/${randomInt(SUBSCRIBERS)}` }]);
  site.atEnd(() => [load, readers].forEach((each) => each.stop()));
  // A batch job that hurts nobody scans the mailing list every two minutes.
  site.atEnd(repeat(120_000, () => mailingDb.sql('SELECT SUM(opened) FROM mailing.subscribers;'.repeat(25))));
  return { replicas, ticketsDb, mailingDb, cache, load, warmCache };
}
