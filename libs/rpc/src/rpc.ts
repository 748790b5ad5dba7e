import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConnectionOptions } from 'node:tls';
import {
  InquestError,
  operations,
  type Caller,
  type OperationName,
  type Output,
  type Request,
  type Service,
} from '@inquest/contracts';
import type { AuditedAction } from '@inquest/db';
import { currentTraceParent, type Config } from '@inquest/runtime';
import { packInput, unpack, type BytesPiece, type Pieces } from './bodies';
import type { Directory, ReplicaAddress } from './directory';
import { Signer, type Reply } from './envelope';
import { FILL_BYTES, Link, PUT_PIECE, TAKE_PIECE } from './link';
import { clientTls } from './tls';

const DEFAULT_TIMEOUT_MS = 15_000;
/** How long a call waits for a service that has no replica, which covers a restart. */
const WAIT_FOR_REPLICA_MS = 3000;

export interface CallOptions {
  signal?: AbortSignal;
  requestId?: string;
  /** The audit log records what the call changes under this action. */
  audit?: AuditedAction;
}

/** Calls other services, with one link per replica. */
export class Rpc {
  private readonly links = new Map<string, Link>();
  private readonly signer: Signer;
  private readonly tls: ConnectionOptions;
  private readonly healthChecks = setInterval(() => this.checkLinks(), 1000).unref();
  private readonly callCounts = new Map<Service, number>();

  constructor(
    private readonly directory: Directory,
    config: Config,
  ) {
    this.signer = new Signer(config.env.INQUEST_SECRET_KEY);
    this.tls = clientTls(config.env);
  }

  /** This never resends a call. After `UNAVAILABLE`, the call may or may not have run. */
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
    { signal, requestId = randomUUID(), audit }: CallOptions = {},
  ): Promise<string> {
    const { owner, timeoutMs = DEFAULT_TIMEOUT_MS } = operations[name];
    const deadline = Date.now() + timeoutMs;
    const link = await this.connect(owner);
    const pieces: Pieces = {
      put: (id, text) => link.send(PUT_PIECE, { id, text, deadline }, deadline, signal),
      take: (id) => link.send(TAKE_PIECE, { id, deadline }, deadline, signal),
    };
    const fill = (piece: BytesPiece): Promise<unknown> => link.send(FILL_BYTES, { piece, deadline }, deadline, signal);
    const { body, bytes } = await packInput(pieces, fill, input);
    const reply = await link.send<Reply>(
      name,
      this.signer.seal({ name, caller, deadline, requestId, traceParent: currentTraceParent(), bytes, audit }, body),
      deadline,
      signal,
    );
    if ('error' in reply) throw new InquestError(reply.error.code, reply.error.message, reply.error.details);
    return unpack(pieces, reply);
  }

  close(): void {
    clearInterval(this.healthChecks);
    for (const link of this.links.values()) link.close();
  }

  private async connect(service: Service): Promise<Link> {
    const giveUpAt = Date.now() + WAIT_FOR_REPLICA_MS;
    const callCount = (this.callCounts.get(service) ?? 0) + 1;
    this.callCounts.set(service, callCount);
    for (let pause = 0; Date.now() < giveUpAt; pause = 200) {
      // Round robin: each call starts at the next replica.
      const replicas = this.directory.candidates(service);
      const first = callCount % replicas.length;
      const links = [...replicas.slice(first), ...replicas.slice(0, first)]
        .map((replica) => this.linkTo(replica))
        .sort((a, b) => Number(a.isUnresponsive) - Number(b.isUnresponsive));
      for (const link of links) if (await link.connect()) return link;
      await sleep(pause);
      await this.directory.refresh().catch(() => undefined);
    }
    const isRefused = this.directory.candidates(service).some((replica) => this.linkTo(replica).isRefused);
    throw new InquestError(
      'UNAVAILABLE',
      isRefused
        ? `TLS to the ${service} service failed. Give every service the same INQUEST_SECRET_KEY and INQUEST_RPC_TLS_CA.`
        : `The ${service} service is not running. Try again.`,
    );
  }

  private linkTo({ id, service, host, port }: ReplicaAddress): Link {
    const link = this.links.get(id) ?? new Link(service, host, port, this.tls);
    this.links.set(id, link);
    return link;
  }

  private checkLinks(): void {
    for (const [id, link] of this.links) {
      link.checkHealth();
      // After a Postgres outage every heartbeat is late, so a link that still answers is kept.
      if (this.directory.isAlive(id) || link.isAnswering) continue;
      this.links.delete(id);
      link.close();
    }
  }
}
