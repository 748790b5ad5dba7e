import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ClientTCP } from '@nestjs/microservices';
import {
  InquestError,
  operations,
  type Caller,
  type OperationName,
  type Output,
  type Request,
  type Service,
} from '@inquest/contracts';
import type { Database } from '@inquest/db';
import { currentTraceParent, type Config } from '@inquest/runtime';
import type { Directory, ReplicaAddress } from './directory';
import { pack, Signer, unpack, type Envelope, type Reply } from './envelope';
import { rpcCertificates } from './tls';

export const DEFAULT_TIMEOUT_MS = 15_000;
/** How long a call waits for a service that has no replica, which covers a restart. */
const PATIENCE_MS = 3000;

export interface CallOptions {
  signal?: AbortSignal;
  requestId?: string;
}

/** Calls other services, with one client per replica. */
export class Rpc {
  private readonly clients = new Map<string, ClientTCP>();
  private readonly signer: Signer;
  private readonly certificates: ReturnType<typeof rpcCertificates>;
  private readonly pruning = setInterval(() => this.dropDead(), 1000).unref();
  private readonly turns = new Map<Service, number>();

  constructor(
    private readonly directory: Directory,
    private readonly db: Database,
    config: Config,
  ) {
    this.signer = new Signer(config.env.INQUEST_SECRET_KEY);
    this.certificates = rpcCertificates(config);
  }

  /** A call that was sent is never sent again here. After `UNAVAILABLE`, it may or may not have run. */
  async call<Name extends OperationName>(
    name: Name,
    input: Request<Name>,
    caller: Caller,
    options?: CallOptions,
  ): Promise<Output<Name>> {
    return JSON.parse(await this.callForJson(name, input, caller, options)) as Output<Name>;
  }

  async callForJson(
    name: OperationName,
    input: unknown,
    caller: Caller,
    { signal, requestId = randomUUID() }: CallOptions = {},
  ): Promise<string> {
    const { owner, timeoutMs = DEFAULT_TIMEOUT_MS } = operations[name];
    const deadline = Date.now() + timeoutMs;
    const body = await pack(this.db, JSON.stringify(input));
    const client = await this.connect(owner);
    signal?.throwIfAborted();
    const reply = await send(
      client,
      name,
      this.signer.seal({ name, caller, deadline, requestId, traceParent: currentTraceParent() }, body),
      deadline,
      signal,
    );
    if ('error' in reply) throw new InquestError(reply.error.code, reply.error.message, reply.error.details);
    return unpack(this.db, reply);
  }

  close(): void {
    clearInterval(this.pruning);
    for (const client of this.clients.values()) client.close();
  }

  private async connect(service: Service): Promise<ClientTCP> {
    const giveUpAt = Date.now() + PATIENCE_MS;
    const turn = (this.turns.get(service) ?? 0) + 1;
    this.turns.set(service, turn);
    for (let pause = 0; Date.now() < giveUpAt; pause = 200) {
      const replicas = this.directory.candidates(service);
      for (let offset = 0; offset < replicas.length; offset++) {
        const client = this.clientOf(replicas[(turn + offset) % replicas.length]!);
        if (
          await client.connect().then(
            () => true,
            () => false,
          )
        )
          return client;
      }
      await sleep(pause);
      await this.directory.refresh().catch(() => undefined);
    }
    throw new InquestError('UNAVAILABLE', `The ${service} service is not running. Try again.`);
  }

  private clientOf({ id, host, port }: ReplicaAddress): ClientTCP {
    const known = this.clients.get(id);
    if (known) return known;
    // Replicas are dialled by addresses that change, so a certificate from the private CA is what identifies one.
    const tlsOptions = this.certificates && { ...this.certificates, checkServerIdentity: () => undefined };
    const client = new ClientTCP({ host, port, tlsOptions });
    client.status.subscribe((status) => status === 'connected' && client.unwrap<Socket>().setNoDelay());
    this.clients.set(id, client);
    return client;
  }

  /** A frozen replica keeps its socket open, so its callers are released when its heartbeat stops. */
  private dropDead(): void {
    for (const [id, client] of this.clients) {
      if (this.directory.isAlive(id)) continue;
      this.clients.delete(id);
      client.close();
    }
  }
}

function send(
  client: ClientTCP,
  name: OperationName,
  envelope: Envelope,
  deadline: number,
  signal?: AbortSignal,
): Promise<Reply> {
  const { owner } = operations[name];
  let cleanUp = (): void => undefined;
  return new Promise<Reply>((resolve, reject) => {
    const onAbort = (): void => reject(signal!.reason);
    const timer = setTimeout(
      () => reject(new InquestError('DEADLINE_EXCEEDED', `The ${owner} service did not answer in time.`)),
      deadline - Date.now(),
    );
    const subscription = client.send<Reply>(name, envelope).subscribe({
      next: resolve,
      error: () =>
        reject(new InquestError('UNAVAILABLE', `The ${owner} service went away during the call. Try again.`)),
    });
    signal?.addEventListener('abort', onAbort);
    cleanUp = () => {
      clearTimeout(timer);
      subscription.unsubscribe();
      signal?.removeEventListener('abort', onAbort);
    };
  }).finally(() => cleanUp());
}
