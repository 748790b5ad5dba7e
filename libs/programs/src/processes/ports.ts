import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

/**
 * This is below the ephemeral ports of Linux and macOS, where another socket could take a port before its server
 * starts.
 */
const RANGE = [10_000, 32_768] as const;

/** Tries to listen on the port, and throws the error if that fails. */
export async function requireFreePort(port: number, host = '127.0.0.1'): Promise<number> {
  const server = createServer().listen(port, host);
  await once(server, 'listening');
  await once(server.close(), 'close');
  return port;
}

/**
 * Finds a loopback TCP port that nothing listens on, and that no other running process was given. This process holds
 * the UDP port of the same number until it ends. That marks the number as taken, and leaves the TCP port free.
 */
export async function freePort(): Promise<number> {
  const port = randomInt(...RANGE);
  const marker = createSocket('udp4').unref();
  try {
    await once(marker.bind(port, '127.0.0.1'), 'listening');
    return await requireFreePort(port);
  } catch (error) {
    marker.close();
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    return freePort();
  }
}
