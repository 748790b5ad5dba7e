import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Egress, type Http } from '@inquest/egress';
import { answers, freePort, startServer } from '@inquest/programs';
import { requirePrograms } from '../programs';
import { makeCertificate } from '../certificates';
import type { LocalServer } from '../local-server';

export interface KubernetesServer extends LocalServer {
  ca: string;
  /** Calls as a cluster admin. */
  admin: Http;
  adminToken: string;
  create(manifest: Manifest): Promise<unknown>;
  /** Applies a merge patch. */
  patch(path: string, json: object): Promise<unknown>;
  /** Starts the real scheduler or controller manager, and gives the function that stops it. */
  startComponent(name: keyof typeof COMPONENT_FLAGS): Promise<() => Promise<void>>;
}

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: { namespace?: string; [field: string]: unknown };
  [field: string]: unknown;
}

const COMPONENT_FLAGS = {
  kubeScheduler: [],
  // With no kubelet to post a heartbeat, the first of these would soon mark every node as lost.
  kubeControllerManager: [
    '--controllers=*,-node-lifecycle-controller,-taint-eviction-controller,-root-ca-certificate-publisher-controller',
    '--pvclaimbinder-sync-period=1s',
  ],
};

function collectionOf({ apiVersion, kind, metadata: { namespace } }: Manifest): string {
  const plural = `${kind.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie')}s`;
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${namespace ? `/namespaces/${namespace}` : ''}/${plural}`;
}

/**
 * A real kube-apiserver with RBAC, on a real etcd. Service accounts are required only where a controller will make
 * them.
 */
export async function startKubernetes({ requiresAccounts = false } = {}): Promise<KubernetesServer> {
  const [programs, { cert, key }] = await Promise.all([
    requirePrograms('kubeApiserver', 'etcd'),
    makeCertificate('kubernetes'),
  ]);
  const folder = mkdtempSync(join(tmpdir(), 'inquest-kubernetes-'));
  const file = (name: string, content: string): string => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const store = `http://127.0.0.1:${await freePort()}`;
  const peer = `http://127.0.0.1:${await freePort()}`;
  const etcd = await startServer({
    title: 'etcd',
    command: programs.etcd,
    args: [
      `--data-dir=${folder}/etcd`,
      `--listen-client-urls=${store}`,
      `--advertise-client-urls=${store}`,
      `--listen-peer-urls=${peer}`,
      '--unsafe-no-fsync',
    ],
    logFile: join(folder, 'etcd.log'),
    isReady: () => answers(`${store}/health`),
  });

  const port = await freePort();
  const url = `https://127.0.0.1:${port}`;
  const bearerToken = crypto.randomUUID();
  const admin = new Egress({ allowedRanges: async () => [] }).http({
    url,
    ca: cert,
    credentials: { bearerToken },
    privileged: true,
  });
  const flags = {
    'etcd-servers': store,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': port,
    'endpoint-reconciler-type': 'none',
    'service-cluster-ip-range': '10.0.0.0/20',
    'tls-cert-file': file('cert', cert),
    'tls-private-key-file': file('key', key),
    'token-auth-file': file('tokens', `${bearerToken},admin,admin,system:masters\n`),
    'authorization-mode': 'RBAC',
    'service-account-issuer': url,
    'service-account-key-file': join(folder, 'key'),
    'service-account-signing-key-file': join(folder, 'key'),
    'disable-admission-plugins': `TaintNodesByCondition${requiresAccounts ? '' : ',ServiceAccount'}`,
  };
  const server = await startServer({
    title: 'kube-apiserver',
    command: programs.kubeApiserver,
    args: Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    logFile: join(folder, 'apiserver.log'),
    isReady: () => admin.request('/readyz').then(() => true),
  });
  const kubeconfig = {
    clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority': join(folder, 'cert') } }],
    users: [{ name: 'test', user: { token: bearerToken } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    'current-context': 'test',
  };
  const stops: (() => Promise<void>)[] = [];
  const startComponent: KubernetesServer['startComponent'] = async (name) => {
    const common = ['--secure-port=0', '--leader-elect=false', '--kube-api-qps=1000', '--kube-api-burst=1000'];
    const component = await startServer({
      title: name,
      command: (await requirePrograms(name))[name],
      args: [`--kubeconfig=${file('kubeconfig', JSON.stringify(kubeconfig))}`, ...common, ...COMPONENT_FLAGS[name]],
      logFile: join(folder, `${name}.log`),
      isReady: () => Promise.resolve(true),
    });
    stops.push(() => component.stop());
    return () => component.stop();
  };
  async function stop(): Promise<void> {
    await Promise.all(stops.map((stopComponent) => stopComponent()));
    // After SIGTERM it would wait for watches that no client holds any more.
    process.kill(server.pid, 'SIGKILL');
    await Promise.all([server.exited, etcd.stop()]);
    rmSync(folder, { recursive: true, force: true });
  }
  return {
    url,
    ca: cert,
    admin,
    adminToken: bearerToken,
    stop,
    startComponent,
    create: (manifest) => admin.json(collectionOf(manifest), { json: manifest }),
    patch: (path, json) =>
      admin.json(path, { method: 'PATCH', json, headers: { 'content-type': 'application/merge-patch+json' } }),
  };
}
