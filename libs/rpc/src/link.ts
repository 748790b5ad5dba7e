import { once } from 'node:events';
import type { Socket } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { ClientTCP } from '@nestjs/microservices';
import { InquestError, type Service } from '@inquest/contracts';

export const PING = 'ping';
export const PUT_PIECE = 'putPiece';
export const FILL_BYTES = 'fillBytes';
export const TAKE_PIECE = 'takePiece';

/**
 * These limits count calls of `checkHealth`, one a second, so that a pause of this process is not blamed on the peer.
 */
const UNRESPONSIVE_AFTER = 2;
const CONNECT_WITHIN = 3;
const DROP_AFTER = 8;

/**
 * The connection to one replica. It stays open when the peer freezes or a firewall drops it, so unanswered pings close
 * it.
 */
export class Link {
  /** The last handshake failed in TLS itself, so the two ends have different keys or certificates. */
  isRefused = false;
  private readonly client: ClientTCP;
  private socket?: Socket;
  private secured = Promise.resolve(false);
  private isOpening = false;
  private calls = 0;
  private bytesRead = 0;
  private silentChecks = 0;

  constructor(
    private readonly service: Service,
    host: string,
    port: number,
    tlsOptions: ConnectionOptions,
  ) {
    this.client = new ClientTCP({ host, port, tlsOptions });
  }

  get isUnresponsive(): boolean {
    return this.silentChecks >= UNRESPONSIVE_AFTER;
  }

  /** Whether calls are waiting on this link and the replica is still responding. */
  get isAnswering(): boolean {
    return this.calls > 0 && !this.isUnresponsive;
  }

  connect(): Promise<boolean> {
    const connecting = this.client.connect();
    const socket = this.client.unwrap<Socket>();
    if (socket === this.socket) return this.secured;
    this.socket = socket.setNoDelay();
    this.bytesRead = 0;
    this.silentChecks = 0;
    this.isRefused = false;
    this.isOpening = true;
    this.secured = Promise.all([connecting, once(socket, 'secureConnect')])
      .then(
        () => true,
        ({ code = '' }: NodeJS.ErrnoException) => {
          this.isRefused = /SSL|CERT|EPROTO/.test(code);
          return false;
        },
      )
      .finally(() => (this.isOpening = false));
    return this.secured;
  }

  send<Reply>(pattern: string, message: object, deadline: number, signal?: AbortSignal): Promise<Reply> {
    signal?.throwIfAborted();
    let cleanUp = (): void => undefined;
    this.calls++;
    return new Promise<Reply>((resolve, reject) => {
      const onAbort = (): void => reject(signal?.reason);
      const timer = setTimeout(
        () => reject(new InquestError('DEADLINE_EXCEEDED', `The ${this.service} service did not answer in time.`)),
        deadline - Date.now(),
      );
      const subscription = this.client.send<Reply>(pattern, message).subscribe({
        next: resolve,
        error: () =>
          reject(new InquestError('UNAVAILABLE', `The ${this.service} service went away during the call. Try again.`)),
      });
      signal?.addEventListener('abort', onAbort);
      cleanUp = () => {
        clearTimeout(timer);
        subscription.unsubscribe();
        signal?.removeEventListener('abort', onAbort);
      };
    }).finally(() => {
      this.calls--;
      cleanUp();
    });
  }

  checkHealth(): void {
    const { socket } = this;
    if (!socket || socket.destroyed) return void (this.silentChecks = 0);
    const expecting = this.calls > 0 || this.silentChecks > 0 || this.isOpening;
    this.silentChecks = expecting && socket.bytesRead === this.bytesRead ? this.silentChecks + 1 : 0;
    this.bytesRead = socket.bytesRead;
    if (this.silentChecks >= (socket.connecting ? CONNECT_WITHIN : DROP_AFTER)) this.close();
    else if (this.silentChecks === 1) this.client.send(PING, {}).subscribe({ error: () => undefined });
  }

  /** Fails the calls that wait on it. */
  close(): void {
    // A pending connect is rejected only if the socket is destroyed with an error.
    this.socket?.destroy(this.isOpening ? new Error('The replica does not answer.') : undefined);
  }
}
