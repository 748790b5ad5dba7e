import { dirname, join } from 'node:path';
import { run } from '@inquest/programs';
import { requirePrograms } from '@inquest/testing';
import type { Daemon, Site } from '../site';
import { startExporter } from './exporters';

export interface MongoDb {
  daemon: Daemon;
  /** Runs a script in the `mongo` shell, where `db` is the database. */
  shell(script: string): Promise<string>;
}

/** Starts MongoDB on port 27017 of a host, and its exporter on 9001. */
export async function startMongoDb(site: Site, host: string, database: string): Promise<MongoDb> {
  const { mongodb } = await requirePrograms('mongodb');
  const address = `${host}:27017`;
  const daemon = await site.run({
    address,
    command: mongodb,
    args: ['--bind_ip', host, '--dbpath', site.folder(address), '--nounixsocket', '--wiredTigerCacheSizeGB', '0.25'],
  });
  await startExporter(site, 'mongodb', `${host}:9001`, {
    args: [
      `--mongodb.uri=mongodb://${address}`,
      '--mongodb.collect.oplog=false',
      '--mongodb.collect.replset=false',
      '--logtostderr',
    ],
  });
  const mongo = join(dirname(mongodb), 'mongo');
  return { daemon, shell: (script) => run(mongo, ['--quiet', `${address}/${database}`, '--eval', script]) };
}
