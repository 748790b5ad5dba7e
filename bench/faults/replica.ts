import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Service } from '@inquest/contracts';
import { CLI, eventually, freePort, Wire } from '@inquest/testing';
import type { Stores } from './stores';

export type Peer = 'Postgres' | 'Redis' | 'callers';

/**
 * A service picks its own port, so the proxy in front of it takes that port on another loopback address, which only
 * Linux has.
 */
const CALLERS_HOST = process.platform === 'linux' ? '127.0.0.2' : undefined;

/**
 * One process of the product. Its connections pass through proxies that can be cut, and it is restarted whenever it
 * ends.
 */
export class Replica {
  readonly wires: Record<Peer, Wire[]> = { Postgres: [], Redis: [], callers: [] };
  /** The times that it ended without being told to. */
  crashes = 0;
  child!: ChildProcess;
  ready!: Promise<void>;
  port = 0;
  private generation = 0;
  private stopped = false;

  constructor(
    readonly name: string,
    readonly services: readonly Service[],
    private readonly stores: Stores,
    private readonly env: Record<string, string>,
  ) {}

  /** Postgres knows the present process by this name. */
  get holder(): string {
    return `${this.name}/${this.generation}`;
  }

  async start(): Promise<void> {
    this.port = await freePort();
    const [postgres, redis] = await Promise.all([
      this.through('Postgres', this.stores.postgresUrl),
      this.through('Redis', this.stores.redisUrl),
    ]);
    await (this.ready = this.launch(postgres, redis));
  }

  /** Resolves once the process has ended, and its successor is starting. */
  async end(signal: NodeJS.Signals): Promise<void> {
    const exited = once(this.child, 'exit');
    if (this.child.kill(signal)) await exited;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    if (this.child) await this.end('SIGKILL');
    for (const wire of Object.values(this.wires).flat()) wire.close();
  }

  private async through(peer: Peer, url: string): Promise<string> {
    const wire = new Wire(Number(new URL(url).port));
    this.wires[peer].push(wire);
    return Object.assign(new URL(url), { port: await wire.listen() }).href;
  }

  private launch(postgres: string, redis: string): Promise<void> {
    this.generation++;
    const env = {
      ...process.env,
      ...this.env,
      DATABASE_URL: `${postgres}?application_name=${this.holder}`,
      REDIS_URL: redis,
      INQUEST_PORT: String(this.port),
      INQUEST_RPC_ADVERTISE: CALLERS_HOST,
    };
    const child = (this.child = spawn(process.execPath, [CLI, 'serve', ...this.services], { env }));
    return new Promise((resolve) => {
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding('utf8').on('data', (text: string) => {
          appendFileSync(join(this.stores.folder, `${this.name}.log`), text);
          if (text.includes('Inquest is ready')) resolve(this.wireCallers());
        });
      }
      child.once('exit', () => {
        for (const wire of this.wires.callers.splice(0)) wire.close();
        if (!child.killed) this.crashes++;
        if (this.stopped) return;
        this.ready = sleep(300).then(() => (this.stopped ? undefined : this.launch(postgres, redis)));
        resolve(this.ready);
      });
    });
  }

  private async wireCallers(): Promise<void> {
    if (!CALLERS_HOST) return;
    const { holder } = this;
    const rows = await this.stores.sql<{ port: number }>('SELECT port FROM replicas WHERE started_by = $1', [holder]);
    for (const { port } of rows) {
      if (this.stopped || this.child.killed || holder !== this.holder) return;
      const wire = new Wire(port);
      this.wires.callers.push(wire);
      await eventually(() => wire.listen(CALLERS_HOST, port));
    }
  }
}
