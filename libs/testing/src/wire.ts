import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** A TCP proxy on loopback whose connections can be cut. New ones always go through. */
export class Wire {
  private readonly pairs = new Set<[Socket, Socket]>();
  private readonly server = createServer({ noDelay: true }, (near) => this.join(near));

  constructor(
    private readonly targetPort: number,
    private readonly targetHost = '127.0.0.1',
    /** Sees all that is sent to the target. */
    private readonly onSent?: (bytes: Buffer) => void,
  ) {}

  /** Resolves to the port. */
  async listen(host = '127.0.0.1', port = 0): Promise<number> {
    await once(this.server.listen(port, host), 'listening');
    return (this.server.address() as AddressInfo).port;
  }

  reset(): void {
    for (const socket of [...this.pairs].flat()) socket.destroy();
  }

  /** Drops whatever either end sends, and tells neither, as a firewall does when it loses its connection table. */
  silence(): void {
    for (const socket of [...this.pairs].flat()) socket.unpipe().removeAllListeners('close').resume();
  }

  close(): void {
    this.server.close();
    this.reset();
  }

  private join(near: Socket): void {
    const far = connect({ host: this.targetHost, port: this.targetPort, noDelay: true });
    const pair: [Socket, Socket] = [near, far];
    this.pairs.add(pair);
    if (this.onSent) near.on('data', this.onSent);
    for (const [from, to] of [pair, [far, near] as const]) {
      from.on('error', () => undefined).pipe(to);
      from.on('close', () => {
        this.pairs.delete(pair);
        to.destroySoon();
      });
    }
  }
}
