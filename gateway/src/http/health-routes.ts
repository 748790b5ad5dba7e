import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { InquestError, SERVICES } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { Directory } from '@inquest/rpc';
import { Redis } from '@inquest/runtime';
import { WriteCheck } from '../system/write-check';

const PROBE_MS = 2000;

@Injectable()
export class HealthRoutes {
  constructor(
    private readonly db: Database,
    private readonly redis: Redis,
    private readonly directory: Directory,
    private readonly writes: WriteCheck,
  ) {}

  mount(server: FastifyInstance): void {
    server.get('/healthz', async () => ({ ok: true }));
    // Only Postgres decides readiness. Taking the gateway out of rotation for one missing service would stop the rest
    // too.
    server.get('/readyz', async () => {
      const answered = this.db.query('SELECT 1').catch(() => null);
      if (!(await Promise.race([answered, sleep(PROBE_MS, null, { ref: false })]))) {
        throw new InquestError('UNAVAILABLE', 'Postgres does not answer.');
      }
      const fault = await this.writes.fault();
      if (fault) throw new InquestError('UNAVAILABLE', fault);
      const missing: string[] = SERVICES.filter((service) => !this.directory.candidates(service).length);
      return { ok: true, missing: this.redis.isUp ? missing : [...missing, 'redis'] };
    });
  }
}
