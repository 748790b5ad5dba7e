import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { run } from '../processes/run';

export interface Program {
  title: string;
  /** The names that its executable goes by, the preferred one first. */
  commands: string[];
  /** Where packages put it, off the PATH. A `*` stands for a version. */
  folders?: string[];
  /** Whether a copy that was found will do. */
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

/** One of Debian's `prometheus-NAME-exporter` packages, or the same program under its own name. */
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
  pgbouncer: {
    title: 'PgBouncer',
    commands: ['pgbouncer'],
    folders: ['/usr/sbin'],
    brew: ['pgbouncer'],
    apt: ['pgbouncer'],
  },
  mariadb: {
    title: 'MariaDB',
    commands: ['mariadbd'],
    folders: ['/usr/sbin'],
    brew: ['mariadb'],
    apt: ['mariadb-server'],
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
  victoriaMetrics: {
    title: 'VictoriaMetrics',
    commands: ['victoria-metrics'],
    brew: ['victoriametrics'],
    apt: ['victoria-metrics'],
  },
  opensearch: {
    title: 'OpenSearch',
    commands: ['opensearch'],
    conda: ['opensearch'],
    condaFolders: ['libexec/opensearch/plugins'],
    brew: ['opensearch'],
  },
  jaeger: { title: 'Jaeger', commands: ['jaeger-all-in-one'], conda: ['jaeger-all-in-one'] },
  kubeApiserver: { title: 'kube-apiserver', commands: ['kube-apiserver'], conda: ['kubernetes-server'] },
  kubeScheduler: { title: 'kube-scheduler', commands: ['kube-scheduler'], conda: ['kubernetes-server'] },
  kubeControllerManager: {
    title: 'kube-controller-manager',
    commands: ['kube-controller-manager'],
    conda: ['kubernetes-server'],
  },
  etcd: { title: 'etcd', commands: ['etcd'], conda: ['etcd'], brew: ['etcd'], apt: ['etcd-server'] },
  haproxy: {
    title: 'HAProxy',
    commands: ['haproxy'],
    folders: ['/usr/sbin'],
    accepts: async (path) => (await run(path, ['-vv'])).includes('prometheus-exporter'),
    brew: ['haproxy'],
    apt: ['haproxy'],
  },
  nginx: { title: 'nginx', commands: ['nginx'], folders: ['/usr/sbin'], brew: ['nginx'], apt: ['nginx'] },
  caddy: { title: 'Caddy', commands: ['caddy'], conda: ['caddy'], brew: ['caddy'] },
  go: { title: 'Go', commands: ['go'], folders: ['/usr/local/go/bin'], conda: ['go-nocgo'], brew: ['go'] },
  // Debian's exporter speaks a protocol that MongoDB dropped in 5.1. The `mongo` shell is beside the server.
  mongodb: {
    title: 'MongoDB 5.0',
    commands: ['mongod'],
    accepts: async (path) => (await run(path, ['--version'])).includes('db version v5.0.'),
    conda: ['mongodb=5.0'],
  },
  helm: { title: 'Helm', commands: ['helm'], conda: ['kubernetes-helm'], brew: ['helm'] },
  dockerCompose: {
    title: 'Docker Compose',
    commands: ['docker-compose'],
    conda: ['docker-compose'],
    brew: ['docker-compose'],
  },
  chromium: {
    title: 'Chromium',
    commands: ['chromium', 'chromium-browser', 'google-chrome', 'Google Chrome'],
    folders: ['/usr/lib/chromium', '/Applications/Google Chrome.app/Contents/MacOS'],
    apt: ['chromium', 'chromium-common'],
  },
} satisfies Record<string, Program>;

export type ProgramName = keyof typeof catalogue;
