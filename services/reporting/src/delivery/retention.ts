import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { deleteExpired, Every, RETENTION_PAUSE_MS, type Expiry } from '@inquest/jobs';

/** A delivery is how an incident finds its card again, so it is kept for the period from the incident's end. */
const DELIVERIES: Expiry = {
  table: 'deliveries',
  where: `old.status <> 'pending' AND coalesce(old.sent_at, old.created_at) < cutoff.time
    AND NOT EXISTS (SELECT FROM v_incidents WHERE id = old.incident_id AND merged_into_id IS NULL
      AND (status <> 'resolved' OR resolved_at >= cutoff.time))`,
};

@Injectable()
export class Retention {
  constructor(private readonly db: Database) {}

  @Every(RETENTION_PAUSE_MS)
  expire(signal: AbortSignal): Promise<void> {
    return deleteExpired(this.db, 'deliveries', DELIVERIES, signal);
  }
}
