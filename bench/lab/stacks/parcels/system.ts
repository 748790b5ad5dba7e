import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { answers, requirePrograms } from '@inquest/programs';
import { repeat } from '../../disturbances';
import { Load } from '../../load';
import { startBlackboxExporter, startNodeExporter } from '../../parts/exporters';
import { type Postgres, startPostgres } from '../../parts/postgres';
import { type RabbitMq, startRabbitMq } from '../../parts/rabbitmq';
import { type RedisServer, startRedis } from '../../parts/redis';
import type { Daemon, Site } from '../../site';
import {
  BLACKBOX_EXPORTER,
  BROKER,
  HAPROXY,
  HOSTS,
  LEDGER,
  NODE_EXPORTER,
  POSTCODES,
  type Service,
  WAREHOUSE,
} from './addresses';

const PARCELS = 500_000;
const KNOWN_POSTCODES = 3000;
const INVOICES = 200_000;

const LEDGER_SCHEMA = `
  CREATE TABLE depots AS SELECT id, md5(id::text) AS name FROM generate_series(0, 99) id;
  CREATE TABLE consignments (id serial PRIMARY KEY, postcode int);
  CREATE TABLE scans AS SELECT n % ${PARCELS} AS parcel, n % 100 AS depot FROM generate_series(1, 2000000) n;
  CREATE INDEX scans_by_parcel ON scans (parcel);
  ALTER TABLE depots ADD PRIMARY KEY (id)`;

const WAREHOUSE_SCHEMA = `
  CREATE TABLE invoices AS SELECT id, id % 9000 AS cents FROM generate_series(0, ${INVOICES}) id;
  CREATE TABLE monthly_totals (cents bigint);
  ALTER TABLE invoices ADD PRIMARY KEY (id)`;

export interface Parcels {
  replicas: Record<Service, Daemon[]>;
  ledger: Postgres;
  warehouse: Postgres;
  postcodes: RedisServer;
  broker: RabbitMq;
  load: Load;
  warmCache(): Promise<unknown>;
}

function startService(site: Site, service: Service): Promise<Daemon[]> {
  const start = (host: string): Promise<Daemon> =>
    site.run({
      address: `${host}:3000`,
      command: process.execPath,
      args: [join(__dirname, 'services/main.js')],
      env: { SERVICE: service, HOST: host, VERSION: '1.8.0' },
    });
  return Promise.all(HOSTS[service].map(start));
}

async function startHaproxy(site: Site): Promise<void> {
  const { haproxy: command } = await requirePrograms('haproxy');
  const servers = (service: Service): string =>
    HOSTS[service].map((host, index) => `server srv${index + 1} ${host}:3000 check inter 2s`).join('\n');
  const config = `
    global
      maxconn 2000
    defaults
      mode http
      timeout connect 2s
      timeout client 30s
      timeout server 6s
      option httpchk GET /healthz
    frontend public
      bind ${HAPROXY.web}
      use_backend be_billing if { path_beg /invoices }
      default_backend be_tracking
    frontend stats
      bind ${HAPROXY.metrics}
      http-request use-service prometheus-exporter
    backend be_tracking
      ${servers('tracking-web')}
    backend be_billing
      ${servers('invoice-exporter')}\n`;
  const isReady = (): Promise<boolean> => answers(`http://${HAPROXY.web}/send/1`);
  await site.run({ address: HAPROXY.web, command, args: ['-f', site.write('haproxy.cfg', config)], isReady });
}

export async function startParcels(site: Site): Promise<Parcels> {
  const broker = await startRabbitMq(site, BROKER);
  const ledger = await startPostgres(site, LEDGER, 'ledger', LEDGER_SCHEMA);
  const warehouse = await startPostgres(site, WAREHOUSE, 'warehouse', WAREHOUSE_SCHEMA);
  const postcodes = await startRedis(site, POSTCODES);
  const warmCache = (): Promise<unknown> =>
    postcodes.client.mset(Array.from({ length: KNOWN_POSTCODES }, (_, code) => [`postcode:${code}`, 'here']).flat());
  await warmCache();
  const replicas = {
    geocoder: await startService(site, 'geocoder'),
    shipments: await startService(site, 'shipments'),
    'tracking-web': await startService(site, 'tracking-web'),
    'label-printer': await startService(site, 'label-printer'),
    'invoice-exporter': await startService(site, 'invoice-exporter'),
  };
  await startHaproxy(site);
  await startNodeExporter(site, NODE_EXPORTER);
  await startBlackboxExporter(site, BLACKBOX_EXPORTER);

  const web = `http://${HAPROXY.web}`;
  const load = new Load([
    { perSecond: 8, url: () => `${web}/track/${randomInt(PARCELS)}` },
    { perSecond: 4, method: 'POST', url: () => `${web}/send/${randomInt(KNOWN_POSTCODES)}` },
  ]);
  const accountants = new Load([{ perSecond: 2, url: () => `${web}/invoices/${randomInt(INVOICES)}` }]);
  site.atEnd(() => [load, accountants].forEach((each) => each.stop()));
  // A batch job that hurts nobody adds up the invoices every two and a half minutes.
  site.atEnd(repeat(150_000, () => warehouse.sql('SELECT sum(cents), pg_sleep(0.5) FROM invoices;'.repeat(25))));
  return { replicas, ledger, warehouse, postcodes, broker, load, warmCache };
}
