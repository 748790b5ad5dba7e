import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { createClient, type InquestClient } from '@inquest/client';
import type { Caller, OperationName, Output, Request, Service } from '@inquest/contracts';
import { freePort } from '@inquest/programs';
import { TestStores } from './test-stores';

export const ROOT = __dirname.replace(/(\/dist)?\/libs\/testing\/src$/, '');
export const CLI = join(ROOT, 'dist/infra/src/cli/main.js');

export interface InquestOptions {
  /** The services of each process. By default one process runs them all. */
  processes?: (Service | 'all')[][];
  env?: Record<string, string>;
}

/** The compiled product, as child processes on stores of their own. */
export class TestInquest {
  readonly adminKey = `test-${randomBytes(20).toString('hex')}`;
  readonly url: string;
  /** Calls as the operator, who is admin of the first workspace. */
  readonly client: InquestClient;
  readonly env: Record<string, string>;
  readonly processes = new Set<ChildProcess>();
  /** All that the processes have printed. Set `TEST_LOGS=1` to watch it. */
  output = '';
  private link?: Promise<import('./service-link').ServiceLink>;

  constructor(
    readonly stores: TestStores,
    port: number,
    private readonly options: InquestOptions,
  ) {
    this.url = `http://127.0.0.1:${port}`;
    this.client = createClient({ url: this.url, apiKey: this.adminKey });
    this.env = {
      ...stores.env,
      INQUEST_PORT: String(port),
      INQUEST_ADMIN_KEY: this.adminKey,
      INQUEST_SECRET_KEY: randomBytes(32).toString('hex'),
      INQUEST_CHECK_REPLIES: 'true',
      // Tests count the requests that reach a source.
      INQUEST_SYSTEM_REFRESH_MINUTES: '0',
      ...options.env,
    };
  }

  async start(): Promise<void> {
    await Promise.all((this.options.processes ?? [['all']]).map((services) => this.spawn(services)));
  }

  /** Starts one more process, and resolves when it is ready. */
  spawn(services: (Service | 'all')[], env: Record<string, string> = {}): Promise<ChildProcess> {
    const child = spawn(process.execPath, [CLI, 'serve', ...services], {
      env: { ...process.env, ...this.env, ...env },
    });
    this.processes.add(child);
    return new Promise((resolve, reject) => {
      const collect = (text: string): void => {
        this.output += text;
        if (process.env.TEST_LOGS || text.includes('"level":"error"')) process.stderr.write(text);
        if (text.includes('Inquest is ready')) resolve(child);
      };
      child.stdout.setEncoding('utf8').on('data', collect);
      child.stderr.setEncoding('utf8').on('data', collect);
      child.on('close', () => {
        this.processes.delete(child);
        reject(new Error(`Inquest stopped while starting:\n${this.output}`));
      });
    });
  }

  /** Runs `inquest` with this instance's settings, address and key. */
  command(
    args: string[],
    env: Record<string, string> = {},
  ): Promise<{ code: unknown; stdout: string; stderr: string }> {
    const settings = { ...process.env, ...this.env, INQUEST_URL: this.url, INQUEST_API_KEY: this.adminKey, ...env };
    return new Promise((resolve) => {
      execFile(process.execPath, [CLI, ...args], { env: settings }, (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
    });
  }

  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    await Promise.all([...this.processes].map((child) => child.kill(signal) && once(child, 'close')));
  }

  sql<Row = Record<string, unknown>>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.stores.sql<Row>(text, values);
  }

  /** Calls an operation as another service would, by default for the operator. This reaches those with no route. */
  async call<Name extends OperationName>(
    name: Name,
    input: Request<Name>,
    caller: Partial<Caller> = {},
  ): Promise<Output<Name>> {
    this.link ??= import('./service-link').then(({ ServiceLink }) => new ServiceLink(this.env));
    return (await this.link).call(name, input, caller);
  }

  async stop(): Promise<void> {
    await Promise.all([this.kill(), this.link?.then((link) => link.close())]);
    await this.stores.drop();
  }
}

export async function startInquest(options: InquestOptions = {}): Promise<TestInquest> {
  const inquest = new TestInquest(await TestStores.create(), await freePort(), options);
  await inquest.start().catch(async (error: unknown) => {
    await inquest.stop();
    throw error;
  });
  return inquest;
}
