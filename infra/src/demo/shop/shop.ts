import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { scratchFolder, type Keep } from '../keep';
import { FRONT, SHOP, STORE, type Breakage, type ServiceName } from './layout';
import { startProxy } from './proxy';
import { startStore, startStoreExporter } from './store';

const REQUESTS_PER_SECOND = 30;

/** The paths of the programs that the shop can do without. */
export interface Extras {
  haproxy?: string;
  storeExporter?: string;
}

export interface Shop {
  /** The port on which each part serves its metrics. */
  ports: { services: Record<ServiceName, number>; store?: number; proxy?: number };
  break(breakage: Breakage): Promise<unknown>;
}

/** Customers do not wait for each other, so the load stays the same however slow the shop gets. */
function sendCustomers(port: number): NodeJS.Timeout {
  const paths = Object.keys(SHOP[FRONT]);
  let sent = 0;
  return setInterval(() => {
    const path = paths[sent++ % paths.length];
    get({ host: '127.0.0.1', port, path }, (response) => response.resume()).on('error', () => undefined);
  }, 1000 / REQUESTS_PER_SECOND);
}

interface Services {
  ports: Record<ServiceName, number>;
  children: Map<ServiceName, ChildProcess>;
}

async function startServices(storeUrl: string, onLogLine: (line: string) => void, keep: Keep): Promise<Services> {
  const ports = {} as Record<ServiceName, number>;
  const children = new Map<ServiceName, ChildProcess>();
  for (const name of Object.keys(SHOP) as ServiceName[]) {
    const child = fork(require.resolve('./service'), [name, JSON.stringify(ports)], {
      detached: true,
      env: { ...process.env, STORE_URL: storeUrl },
      // A small young generation keeps a healthy service's memory flat from its first seconds.
      execArgv: ['--max-semi-space-size=1'],
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    });
    children.set(name, child);
    if (!child.stdout) throw new Error(`The shop's ${name} did not start.`);
    createInterface(child.stdout).on('line', onLogLine);
    const exit = once(child, 'exit');
    keep({
      stop() {
        child.kill();
        return exit;
      },
    });
    const [port] = await Promise.race([once(child, 'message'), exit.then(() => [])]);
    if (!port) throw new Error(`The shop's ${name} did not start.`);
    ports[name] = port as number;
  }
  return { ports, children };
}

/** Starts the store, the five services, the proxy and the customers. */
export async function startShop(extras: Extras, onLogLine: (line: string) => void, keep: Keep): Promise<Shop> {
  const { haproxy, storeExporter } = extras;
  const folder = scratchFolder(keep);
  const store = await startStore(folder, keep);
  const storePort = storeExporter ? await startStoreExporter(storeExporter, store, folder, keep) : undefined;
  const { ports, children } = await startServices(store.url, onLogLine, keep);
  const proxy = haproxy ? await startProxy(haproxy, ports[FRONT], folder, keep) : undefined;
  const customers = sendCustomers(proxy?.port ?? ports[FRONT]);
  keep({ stop: () => clearInterval(customers) });
  return {
    ports: { services: ports, store: storePort, proxy: proxy?.metricsPort },
    break: async ({ target, fault }) => (target === STORE ? store.break(fault) : children.get(target)?.send(fault)),
  };
}
