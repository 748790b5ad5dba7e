import { chmodSync, chownSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { requirePrograms, run, unprivilegedUser } from '@inquest/programs';
import type { Site } from '../site';
import { startExporter } from './exporters';
import { Postgres } from './postgres';

export interface StandbyOptions {
  /** What the primary calls it. */
  name: string;
  host: string;
  primaryHost: string;
  database: string;
}

/** Starts a streaming replica on port 5432 of a host, and its exporter on 9187. */
export async function startStandby(
  site: Site,
  { name, host, primaryHost, database }: StandbyOptions,
): Promise<Postgres> {
  const { postgres } = await requirePrograms('postgres');
  const tool = (command: string): string => join(dirname(postgres), command);
  const address = `${host}:5432`;
  const folder = site.folder(address);
  const user = await unprivilegedUser();
  if (user) chownSync(folder, user.uid, user.gid);
  chmodSync(folder, 0o700);
  const copy = ['-h', primaryHost, '-U', 'postgres', '-D', folder, '-R', '--checkpoint=fast', '--no-sync'];
  await run(tool('pg_basebackup'), copy, { ...user, cwd: '/' });
  const settings = [`listen_addresses=${host}`, 'unix_socket_directories=', 'fsync=off', `cluster_name=${name}`];
  const daemon = await site.run({
    address,
    command: postgres,
    args: ['-D', folder, ...settings.flatMap((setting) => ['-c', setting])],
    user,
    stopSignal: 'INT',
    isReady: () => run(tool('pg_isready'), ['-h', host]).then(() => true),
  });
  await startExporter(site, 'postgres', `${host}:9187`, {
    env: { DATA_SOURCE_NAME: `postgresql://postgres@${address}/${database}?sslmode=disable` },
  });
  return new Postgres(daemon, host, database);
}
