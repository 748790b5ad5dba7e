import type { RelatedIncident } from '@inquest/contracts';
import type { Database } from '@inquest/db';

/** The incidents that were merged into this one for their cause, and those that are only linked to it. */
export function relatedTo(db: Database, workspaceId: string, id: string): Promise<RelatedIncident[]> {
  return db.query<RelatedIncident>(
    `SELECT other_id AS id, title, service, status, relation, cause FROM v_related_incidents
     WHERE workspace_id = $1 AND incident_id = $2 ORDER BY other_id LIMIT 100`,
    [workspaceId, id],
  );
}
