import { catalogue, type Program, requireEach, run } from '@inquest/programs';

/** The product's own programs, and those that only tests and the lab run. */
export const programs = {
  ...catalogue,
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

/** `const { helm, etcd } = await requirePrograms('helm', 'etcd')` gives the path of each. */
export function requirePrograms<Name extends keyof typeof programs>(...names: Name[]): Promise<Record<Name, string>> {
  return requireEach(programs, names);
}
