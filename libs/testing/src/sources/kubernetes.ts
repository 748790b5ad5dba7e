import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Egress, type Http } from '@inquest/egress';
import { answers, freePort, requirePrograms, startServer } from '@inquest/programs';
import { makeCertificate } from '../certificates';
import type { LocalServer } from '../local-server';

export interface KubernetesServer extends LocalServer {
  ca: string;
  /** Calls as a cluster admin. */
  admin: Http;
}

/** A real kube-apiserver with RBAC, on a real etcd. No controller runs, so a test writes statuses itself. */
export async function startKubernetes(): Promise<KubernetesServer> {
  const [programs, { cert, key }] = await Promise.all([
    requirePrograms('kubeApiserver', 'etcd'),
    makeCertificate('kubernetes'),
  ]);
  const folder = mkdtempSync(join(tmpdir(), 'inquest-kubernetes-'));
  const file = (name: string, content: string): string => (
    writeFileSync(join(folder, name), content),
    join(folder, name)
  );
  const [store, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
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
    'service-cluster-ip-range': '10.0.0.0/24',
    'tls-cert-file': file('cert', cert),
    'tls-private-key-file': file('key', key),
    'token-auth-file': file('tokens', `${bearerToken},admin,admin,system:masters\n`),
    'authorization-mode': 'RBAC',
    'service-account-issuer': url,
    'service-account-key-file': join(folder, 'key'),
    'service-account-signing-key-file': join(folder, 'key'),
    'disable-admission-plugins': 'ServiceAccount',
  };
  const server = await startServer({
    title: 'kube-apiserver',
    command: programs.kubeApiserver,
    args: Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
    logFile: join(folder, 'apiserver.log'),
    isReady: () => admin.request('/readyz').then(() => true),
  });
  async function stop(): Promise<void> {
    // Asked politely, it waits for watches that nobody holds.
    process.kill(server.pid, 'SIGKILL');
    await Promise.all([server.exited, etcd.stop()]);
    rmSync(folder, { recursive: true, force: true });
  }
  return { url, ca: cert, admin, stop };
}
