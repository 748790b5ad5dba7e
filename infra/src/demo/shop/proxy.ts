import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { answers, freePort, startServer } from '@inquest/programs';
import type { Keep } from '../keep';
import { FRONT } from './layout';

export interface Proxy {
  port: number;
  metricsPort: number;
}

/** Starts HAProxy in front of the frontend, with its built-in exporter. */
export async function startProxy(command: string, frontPort: number, folder: string, keep: Keep): Promise<Proxy> {
  const port = await freePort();
  const metricsPort = await freePort();
  const config = join(folder, 'haproxy.cfg');
  writeFileSync(
    config,
    `global
      maxconn 400
    defaults
      mode http
      timeout connect 2s
      timeout client 30s
      timeout server 30s
    frontend customers
      bind 127.0.0.1:${port}
      default_backend ${FRONT}
    frontend stats
      bind 127.0.0.1:${metricsPort}
      http-request use-service prometheus-exporter
    backend ${FRONT}
      server ${FRONT}-1 127.0.0.1:${frontPort} check\n`,
  );
  keep(
    await startServer({
      title: 'HAProxy',
      command,
      args: ['-f', config],
      logFile: join(folder, 'haproxy.log'),
      isReady: () => answers(`http://127.0.0.1:${metricsPort}/metrics`),
    }),
  );
  return { port, metricsPort };
}
