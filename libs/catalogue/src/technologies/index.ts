import type { Technology } from '../technology';
import { haproxy } from './haproxy';
import { postgres } from './postgres';

/** A metric belongs to the first technology whose `metrics` fits it. */
export const TECHNOLOGIES: Technology[] = [
  // Stores and queues
  postgres,

  // Proxies
  haproxy,

  // Runtimes and libraries

  // Hosts and probes
];
