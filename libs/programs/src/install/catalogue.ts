import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { run } from '../processes/run';

export interface Program {
  title: string;
  /** The names that its executable goes by, the preferred one first. */
  commands: string[];
  /** Folders outside the PATH where packages put it. A `*` stands for a version. */
  folders?: string[];
  /** Says whether a copy that was found is usable. */
  accepts?: (path: string) => Promise<boolean>;
  conda?: string[];
  brew?: string[];
  apt?: string[];
  /** A folder whose absolute path Debian compiles into the executable, which cannot start without it. */
  aptDataFolder?: string;
  /** Folders that the conda package needs and does not create. */
  condaFolders?: string[];
}

const OLDEST_POSTGRES = 15;

async function postgresMajor(path: string): Promise<number> {
  return Number(/\(PostgreSQL\) (\d+)/.exec(await run(path, ['--version']))?.[1]);
}

/** `initdb`, `pg_dump` and the other tools are beside the executable. */
export const postgresSince = (oldestMajor = OLDEST_POSTGRES): Program => ({
  title: 'Postgres',
  commands: ['postgres'],
  folders: [
    '/usr/lib/postgresql/*/bin',
    '/usr/pgsql-*/bin',
    '/opt/homebrew/opt/postgresql@*/bin',
    '/usr/local/opt/postgresql@*/bin',
  ],
  accepts: async (path) => existsSync(join(dirname(path), 'initdb')) && (await postgresMajor(path)) >= oldestMajor,
  conda: ['postgresql'],
  brew: ['postgresql@17'],
  apt: ['postgresql'],
});

const postgres = postgresSince();

/** A data folder can be opened only by the major version that made it. */
export function postgresOfMajor(major: number): Program {
  return {
    ...postgres,
    title: `Postgres ${major}`,
    accepts: async (path) => (await postgresMajor(path)) === major,
    conda: [`postgresql=${major}`],
    brew: [`postgresql@${major}`],
    apt: [`postgresql-${major}`],
  };
}

// The newest Prometheus on conda-forge is older than Debian's, and it has no Alertmanager.
const prometheusPackages = { brew: ['prometheus'], apt: ['prometheus'] };

/** Describes one of Debian's `prometheus-NAME-exporter` packages, or the same program under its upstream name. */
export function exporterOf(name: string): Program {
  const debianName = `prometheus-${name}-exporter`;
  return { title: `the ${name} exporter`, commands: [debianName, `${name}_exporter`], apt: [debianName] };
}

export const catalogue = {
  postgres,
  redis: {
    title: 'Redis or Valkey',
    commands: ['redis-server', 'valkey-server'],
    conda: ['redis-server'],
    brew: ['redis'],
    apt: ['redis-server', 'redis-tools'],
  },
  prometheus: { title: 'Prometheus', commands: ['prometheus'], ...prometheusPackages },
  promtool: { title: 'promtool', commands: ['promtool'], ...prometheusPackages },
  alertmanager: {
    title: 'Alertmanager',
    commands: ['alertmanager', 'prometheus-alertmanager'],
    brew: ['alertmanager'],
    apt: ['prometheus-alertmanager'],
    aptDataFolder: '/usr/share/prometheus/alertmanager',
  },
  haproxy: {
    title: 'HAProxy',
    commands: ['haproxy'],
    folders: ['/usr/sbin'],
    accepts: async (path) => (await run(path, ['-vv'])).includes('prometheus-exporter'),
    brew: ['haproxy'],
    apt: ['haproxy'],
  },
} satisfies Record<string, Program>;

export type ProgramName = keyof typeof catalogue;
