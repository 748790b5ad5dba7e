import type { AddressInfo, Server, Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { ServerTCP } from '@nestjs/microservices';
import { InquestError, operations } from '@inquest/contracts';
import { auditing } from '@inquest/db';
import { Config, observe, ThisService } from '@inquest/runtime';
import { pack, unpackInput } from './bodies';
import { Directory } from './directory';
import { Signer, type Envelope, type Header, type Reply } from './envelope';
import { Handlers, type CallContext } from './handlers';
import { HeldPieces } from './held-pieces';
import { FILL_BYTES, PING, PUT_PIECE, TAKE_PIECE } from './link';
import { serverTls } from './tls';

const IDLE_CHECK_MS = 50;

export function contextOf({ caller, deadline, requestId }: Omit<Header, 'name'>): CallContext {
  let signal: AbortSignal | undefined;
  return {
    caller,
    requestId,
    get signal() {
      return (signal ??= AbortSignal.timeout(Math.max(0, deadline - Date.now())));
    },
  };
}

/** Serves this service's operations to the others. */
@Injectable()
export class RpcServer {
  private readonly signer: Signer;
  private readonly server: ServerTCP;
  private readonly held = new HeldPieces();
  private readonly inFlight = new Set<Promise<Reply>>();

  constructor(
    private readonly handlers: Handlers,
    private readonly directory: Directory,
    private readonly config: Config,
    private readonly service: ThisService,
  ) {
    this.signer = new Signer(config.env.INQUEST_SECRET_KEY, config.env.INQUEST_SECOND_SECRET_KEY);
    this.server = new ServerTCP({
      host: config.env.INQUEST_RPC_HOST,
      port: config.env.INQUEST_RPC_PORT,
      // At its limit Nest would stop reading, and so stop answering pings. The callers limit what they send.
      maxConcurrentMessages: 0,
      tlsOptions: serverTls(config.env),
    });
  }

  async listen(): Promise<void> {
    for (const [name, { owner }] of Object.entries(operations)) {
      if (owner === this.service.name)
        this.server.addHandler(name, (envelope: Envelope) => this.track(this.answer(envelope)));
    }
    this.server.addHandler(PING, async () => true);
    this.server.addHandler(PUT_PIECE, ({ id, text, deadline }) =>
      this.held
        .until(deadline)
        .put(id, text)
        .then(() => true),
    );
    this.server.addHandler(FILL_BYTES, async ({ piece, deadline }) => {
      this.held.fill(piece, deadline);
      return true;
    });
    this.server.addHandler(TAKE_PIECE, ({ id, deadline }) => this.held.until(deadline).take(id));
    const listener = this.server.unwrap<Server>();
    listener.on('connection', (socket: Socket) => socket.setNoDelay());
    await new Promise<void>((resolve, reject) => this.server.listen((error) => (error ? reject(error) : resolve())));
    const { INQUEST_RPC_ADVERTISE, INQUEST_RPC_HOST } = this.config.env;
    this.directory.add(
      this.service.name,
      INQUEST_RPC_ADVERTISE ?? INQUEST_RPC_HOST,
      (listener.address() as AddressInfo).port,
    );
  }

  async idle(): Promise<void> {
    while (this.inFlight.size || !this.held.isEmpty)
      await Promise.all([...this.inFlight, sleep(IDLE_CHECK_MS, undefined, { ref: false })]);
  }

  close(): void {
    this.server.close();
  }

  private track(reply: Promise<Reply>): Promise<Reply> {
    this.inFlight.add(reply);
    return reply.finally(() => this.inFlight.delete(reply));
  }

  private async answer(envelope: Envelope): Promise<Reply> {
    try {
      const header = this.signer.open(envelope);
      const pieces = this.held.until(header.deadline);
      const request = await unpackInput(pieces, envelope.body, header.bytes && this.held.takeBytes(header.bytes.id));
      const { name, requestId: id, traceParent, audit } = header;
      const work = { kind: 'operation', service: this.service.name, name, id, traceParent } as const;
      const invoke = (): Promise<string> => observe(work, () => this.handlers.invoke(name, request, contextOf(header)));
      return await pack(pieces, await (audit ? auditing(() => audit, invoke) : invoke()));
    } catch (error) {
      const { code, message, details } =
        error instanceof InquestError
          ? error
          : new InquestError('UNAVAILABLE', 'The call could not be read. Try again.');
      return { error: { code, message, details } };
    }
  }
}
