import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { FRONT, SHOP, type BackEnd, type FaultName, type ServiceName } from './layout';

const REQUESTS_PER_SECOND = 30;

export interface Shop {
  ports: Record<ServiceName, number>;
  break(service: BackEnd, fault: FaultName): void;
  stop(): Promise<void>;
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

/** Starts the five services and their customers. */
export async function startShop(onLogLine: (line: string) => void): Promise<Shop> {
  const ports = {} as Record<ServiceName, number>;
  const children = new Map<ServiceName, ChildProcess>();
  const exits: Promise<unknown>[] = [];

  for (const name of Object.keys(SHOP) as ServiceName[]) {
    const child = fork(require.resolve('./service'), [name, JSON.stringify(ports)], {
      detached: true,
      // A small nursery keeps a healthy service's memory flat from its first seconds.
      execArgv: ['--max-semi-space-size=1'],
      stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
    });
    children.set(name, child);
    createInterface(child.stdout!).on('line', onLogLine);
    const exit = once(child, 'exit');
    exits.push(exit);
    const [port] = await Promise.race([once(child, 'message'), exit.then(() => [])]);
    if (!port) throw new Error(`The shop's ${name} did not start.`);
    ports[name] = port as number;
  }

  const customers = sendCustomers(ports[FRONT]);
  return {
    ports,
    break: (service, fault) => void children.get(service)!.send(fault),
    async stop() {
      clearInterval(customers);
      for (const child of children.values()) child.kill();
      await Promise.all(exits);
    },
  };
}
