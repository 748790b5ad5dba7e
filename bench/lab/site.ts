import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type RunningServer, type ServerOptions, SetupError, startServer } from '@inquest/programs';

export interface DaemonOptions extends Pick<ServerOptions, 'command' | 'args' | 'env' | 'cwd' | 'user' | 'stopSignal'> {
  /** The `host:port` that it listens on. */
  address: string;
  /** By default it is ready once its address accepts a connection. */
  isReady?(): Promise<boolean>;
}

export function hostAndPort(address: string): { host: string; port: number } {
  const [host = '', port] = address.split(':');
  return { host, port: Number(port) };
}

async function accepts(address: string): Promise<boolean> {
  const socket = connect(hostAndPort(address));
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** A server that can be stopped, frozen and started again. */
export class Daemon {
  private running?: RunningServer;

  constructor(
    private readonly options: DaemonOptions,
    private readonly logFile: string,
    private readonly switches: string,
  ) {}

  /** `env` is added to its usual environment for this start only. */
  async start(env: NodeJS.ProcessEnv = {}): Promise<void> {
    const { address, isReady = () => accepts(address) } = this.options;
    if (await accepts(address)) throw new SetupError(`${address} is in use. Is this stack already running?`);
    this.running = await startServer({
      ...this.options,
      title: address,
      logFile: this.logFile,
      env: { SWITCHES: this.switches, ...this.options.env, ...env },
      isReady,
    });
  }

  async stop(): Promise<void> {
    this.signal('SIGCONT');
    await this.running?.stop();
    this.running = undefined;
  }

  async restart(env: NodeJS.ProcessEnv = {}): Promise<void> {
    await this.stop();
    await this.start(env);
  }

  async takeDown(): Promise<Undo> {
    await this.stop();
    return () => this.start();
  }

  freeze(): Undo {
    this.signal('SIGSTOP');
    return () => this.signal('SIGCONT');
  }

  /**
   * Switches on a defect in one of the lab's own services, which look for a file of its name in the folder `SWITCHES`.
   */
  switchOn(name: string): Undo {
    const path = join(this.switches, name);
    writeFileSync(path, '');
    return () => rmSync(path);
  }

  /** Signals its whole process group, so that workers get it too. */
  private signal(signal: NodeJS.Signals): void {
    try {
      if (this.running) process.kill(-this.running.pid, signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}

/** The scratch folder of one run, and all that must be stopped at its end. */
export class Site {
  private readonly root = mkdtempSync(join(tmpdir(), 'inquest-lab-'));
  private readonly undos: Undo[] = [];

  constructor() {
    // Some servers run as another user.
    chmodSync(this.root, 0o755);
  }

  folder(name: string): string {
    const path = join(this.root, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  /** Writes text as it is, and anything else as JSON, which is YAML too. */
  write(name: string, content: string | object): string {
    const path = join(this.root, name);
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    return path;
  }

  async run(options: DaemonOptions): Promise<Daemon> {
    const { address } = options;
    const daemon = new Daemon(options, join(this.root, `${address}.log`), this.folder(`${address}-switches`));
    this.atEnd(() => daemon.stop());
    await daemon.start();
    return daemon;
  }

  atEnd(undo: Undo): void {
    this.undos.push(undo);
  }

  async close(): Promise<void> {
    for (const undo of this.undos.splice(0).reverse()) await undo();
    rmSync(this.root, { recursive: true, force: true });
  }
}

export type Undo = () => unknown;
