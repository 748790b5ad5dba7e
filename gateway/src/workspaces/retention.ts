import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { deleteExpired, Every, RETENTION_PAUSE_MS, type Expiry } from '@inquest/jobs';

/** A failed purge is the only sign that deleted data is still stored, so it is kept until someone retries it. */
const FAILED_JOBS: Expiry = { table: 'outbox', where: `old.failed_at < cutoff.time AND old.name NOT LIKE 'purge%'` };

@Injectable()
export class Retention {
  constructor(private readonly db: Database) {}

  @Every(RETENTION_PAUSE_MS)
  async expire(signal: AbortSignal): Promise<void> {
    await deleteExpired(this.db, 'auditLog', { table: 'audit_log' }, signal);
    await deleteExpired(this.db, 'failedJobs', FAILED_JOBS, signal);
  }
}
