import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { run } from '@inquest/programs';
import { requirePrograms } from '@inquest/testing';
import { Load } from '../../load';
import { startBlackboxExporter, startNodeExporter } from '../../parts/exporters';
import { type MongoDb, startMongoDb } from '../../parts/mongodb';
import { type Postgres, startPostgres } from '../../parts/postgres';
import { startStandby } from '../../parts/postgres-standby';
import type { Daemon, Site } from '../../site';
import {
  addressesOf,
  BLACKBOX_EXPORTER,
  CADDY,
  FLEET,
  INSIGHTS,
  MEMBERS,
  MEMBERS_STANDBY,
  NODE_EXPORTER,
  type Service,
} from './addresses';
import { type Caddy, startCaddy } from './caddy';

const WALLETS = 20_000;
const ZONES = 20_000;
const DOCKS = 150_000;
const DAYS = 300_000;

const MEMBERS_SCHEMA = `
  CREATE TABLE wallets (id int PRIMARY KEY, cents int);
  INSERT INTO wallets SELECT id, 5000 FROM generate_series(0, ${WALLETS}) id;
  CREATE TABLE tariffs (id int PRIMARY KEY, cents int);
  INSERT INTO tariffs SELECT id, 100 + id FROM generate_series(0, 23) id;
  CREATE TABLE trips (id serial PRIMARY KEY, wallet int, began timestamptz DEFAULT now());
  INSERT INTO trips (wallet, began) SELECT id, now() - interval '1 hour' FROM generate_series(0, ${WALLETS}) id`;

const INSIGHTS_SCHEMA = `
  CREATE TABLE daily_usage AS SELECT id, id % 900 AS rides FROM generate_series(0, ${DAYS}) id;
  ALTER TABLE daily_usage ADD PRIMARY KEY (id)`;

export const INDEX_DOCKS = 'db.docks.createIndex({ zone: 1 })';

// The server makes the documents, which is much quicker than inserting them from the shell.
const FILL_DOCKS = `
  db.seed.insertOne({});
  db.seed.aggregate([
    { $project: { number: { $range: [0, ${DOCKS}] } } },
    { $unwind: '$number' },
    { $project: { _id: '$number', zone: { $mod: ['$number', ${ZONES}] } } },
    { $out: 'docks' },
  ]);
  ${INDEX_DOCKS}`;

export interface Bikes {
  replicas: Record<Service, Daemon[]>;
  caddy: Caddy;
  members: Postgres;
  standby: Postgres;
  insights: Postgres;
  fleet: MongoDb;
  load: Load;
}

async function startServices(site: Site): Promise<Bikes['replicas']> {
  const { go } = await requirePrograms('go');
  const command = join(site.folder('bin'), 'bikes');
  await run(go, ['build', '-buildvcs=false', '-o', command], {
    cwd: join(__dirname, 'services'),
    env: { ...process.env, CGO_ENABLED: '0' },
  });
  const database = (host: string, name: string): string => `postgres://app@${host}/${name}?sslmode=disable`;
  const env = {
    VERSION: '3.4.0',
    STATIONS: addressesOf('stations').join(),
    FARES: addressesOf('fares').join(),
    MEMBERS_DB: database(MEMBERS, 'members'),
    MEMBERS_STANDBY_DB: database(MEMBERS_STANDBY, 'members'),
    INSIGHTS_DB: database(INSIGHTS, 'insights'),
    FLEET_DB: `mongodb://${FLEET}`,
  };
  const start = (service: Service): Promise<Daemon[]> =>
    Promise.all(
      addressesOf(service).map((address) =>
        site.run({ address, command, args: [], env: { ...env, SERVICE: service, ADDRESS: address } }),
      ),
    );
  return {
    fares: await start('fares'),
    stations: await start('stations'),
    'rider-api': await start('rider-api'),
    'city-reports': await start('city-reports'),
  };
}

export async function startBikes(site: Site): Promise<Bikes> {
  const members = await startPostgres(site, MEMBERS, 'members', MEMBERS_SCHEMA);
  const standby = await startStandby(site, {
    name: 'members-ro',
    host: MEMBERS_STANDBY,
    primaryHost: MEMBERS,
    database: 'members',
  });
  const insights = await startPostgres(site, INSIGHTS, 'insights', INSIGHTS_SCHEMA);
  const fleet = await startMongoDb(site, FLEET, 'fleet');
  await fleet.shell(FILL_DOCKS);
  const replicas = await startServices(site);
  const caddy = await startCaddy(site);
  await startNodeExporter(site, NODE_EXPORTER);
  await startBlackboxExporter(site, BLACKBOX_EXPORTER);

  const riders = `http://${CADDY.riders}`;
  const load = new Load([
    { perSecond: 6, url: () => `${riders}/map/${randomInt(ZONES)}` },
    { perSecond: 4, method: 'POST', url: () => `${riders}/unlock/${randomInt(WALLETS)}` },
    { perSecond: 2, url: () => `${riders}/receipt/0` },
  ]);
  const planners = new Load([{ perSecond: 2, url: () => `http://${CADDY.backoffice}/usage/${randomInt(DAYS)}` }]);
  site.atEnd(() => [load, planners].forEach((each) => each.stop()));
  return { replicas, caddy, members, standby, insights, fleet, load };
}
