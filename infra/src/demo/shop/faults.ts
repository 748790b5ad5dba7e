import { setTimeout as sleep } from 'node:timers/promises';
import type { ServiceFault } from './layout';

const LEAK_MB_PER_SECOND = 20;
const LEAK_LIMIT_MB = 300;

export type Log = (level: 'info' | 'warn' | 'error', message: string, fields?: object) => void;

/** Runs within each request, and says how it ends. */
export type Fault = () => Promise<'ok' | 'failed' | 'empty'>;

export const healthy: Fault = async () => 'ok';

function spin(ms: number): void {
  for (const end = performance.now() + ms; performance.now() < end;);
}

export const breakWith: Record<ServiceFault, (log: Log) => Fault> = {
  slow: (log) => async () => {
    const waited = Math.round(500 + Math.random() * 300);
    await sleep(waited);
    if (Math.random() < 0.2) log('warn', `waited ${waited} ms for a free worker`);
    return 'ok';
  },

  failing: (log) => async () => {
    if (Math.random() > 0.6) return 'ok';
    log('error', 'cannot read the settings: unexpected end of JSON input');
    return 'failed';
  },

  leaking: () => {
    const leaked: Buffer[] = [];
    setInterval(() => {
      // The buffer is filled, because memory that was never written to does not count as resident.
      if (leaked.length < LEAK_LIMIT_MB) leaked.push(Buffer.alloc(1 << 20, 1));
    }, 1000 / LEAK_MB_PER_SECOND);
    // The pause simulates garbage collection that slows down as the heap grows.
    return () => sleep(leaked.length * 3, 'ok');
  },

  cpu: () => {
    const burn = (): void => {
      spin(400);
      setTimeout(burn, 20);
    };
    burn();
    return healthy;
  },

  silent: (log) => async () => {
    log('error', 'cannot decrypt the record: key version 7 has expired; answering with an empty result');
    return 'empty';
  },
};
