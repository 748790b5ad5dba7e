import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { deleteExpired, Every, forEachExpired, RETENTION_PAUSE_MS, type Expiry } from '@inquest/jobs';
import { deleteAlerts } from '../alerts/blocks';
import { IncidentStore } from '../incidents/incident-store';

const ALERTS: Expiry = {
  table: 'alerts',
  where: `old.state <> 'firing' AND old.seen_at < cutoff.time AND NOT EXISTS (
    SELECT FROM incidents WHERE id = old.incident_id COLLATE "default" AND (status <> 'resolved' OR resolved_at >= cutoff.time))`,
};

/**
 * An incident's alerts are deleted first, because there may be very many. A merged incident is kept as long as the
 * incident that it was merged into.
 */
const INCIDENTS: Expiry = {
  table: 'incidents',
  where: `CASE WHEN old.merged_into_id IS NOT NULL THEN NOT EXISTS (SELECT FROM incidents WHERE id = old.merged_into_id)
    ELSE old.status = 'resolved' AND old.resolved_at < cutoff.time AND NOT EXISTS (SELECT FROM alerts WHERE incident_id = old.id) END`,
  batch: 200,
};

@Injectable()
export class Retention {
  constructor(
    private readonly db: Database,
    private readonly incidents: IncidentStore,
  ) {}

  @Every(RETENTION_PAUSE_MS)
  async expire(signal: AbortSignal): Promise<void> {
    // This holds the same lock as intake, which could otherwise reopen an incident while it is being deleted.
    await forEachExpired(this.db, 'alerts', ALERTS, signal, ({ workspaceId, take }) =>
      this.incidents.change(workspaceId, async ({ tx }) => deleteAlerts(tx, workspaceId, await take(tx))),
    );
    await forEachExpired(this.db, 'alerts', INCIDENTS, signal, ({ workspaceId, take }) =>
      this.incidents.change(workspaceId, async ({ tx }) =>
        tx.query(
          `WITH events AS (DELETE FROM incident_events WHERE incident_id = ANY($1)),
                notes AS (DELETE FROM incident_notes WHERE incident_id = ANY($1)),
                links AS (DELETE FROM incident_links WHERE incident_id = ANY($1) OR other_id = ANY($1)),
                keys AS (DELETE FROM incident_keys WHERE incident_id = ANY($1))
           DELETE FROM incidents WHERE id = ANY($1) AND workspace_id = $2`,
          [await take(tx), workspaceId],
        ),
      ),
    );
    await deleteExpired(this.db, 'changes', { table: 'changes', where: 'old.time < cutoff.time' }, signal);
  }
}
