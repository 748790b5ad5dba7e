import type { Technology } from '../technology';
import { haproxy } from './haproxy';
import { postgres } from './postgres';
import { pgbouncer } from './pgbouncer';
import { mysql } from './mysql';
import { redis } from './redis';
import { nginx } from './nginx';
import { traefik } from './traefik';
import { anyProcess } from './process';
import { nodejs } from './nodejs';
import { otelHttp } from './otel-http';
import { otelDatabase } from './otel-database';
import { node } from './node';
import { blackbox } from './blackbox';

/** A metric belongs to the first technology whose `metrics` fits it. */
export const TECHNOLOGIES: Technology[] = [
  // Stores and queues
  postgres,
  pgbouncer,
  mysql,
  redis,

  // Proxies
  haproxy,
  nginx,
  traefik,

  // Runtimes and libraries
  anyProcess,
  nodejs,
  otelHttp,
  otelDatabase,

  // Hosts and probes
  node,
  blackbox,
];
