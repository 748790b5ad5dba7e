import { randomInt } from 'node:crypto';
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

/** Finds a loopback port that nothing listens on. */
export function freePort(): Promise<number> {
  return requireFreePort(randomInt(...RANGE)).catch((error: NodeJS.ErrnoException) =>
    error.code === 'EADDRINUSE' ? freePort() : Promise.reject(error),
  );
}
