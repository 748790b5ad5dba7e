import type { SqlTransaction } from '@inquest/db';
import type { Outbox } from './outbox';

const HAS_CHANNEL = 'EXISTS (SELECT FROM v_channels WHERE workspace_id = $1)';

/** Adds a job that updates the chat cards of these incidents. A workspace with no channel gets no job. */
export async function announceIncidents(
  outbox: Outbox,
  tx: SqlTransaction,
  workspaceId: string,
  incidents: { id: string }[],
): Promise<void> {
  const wanted = await tx.prepared.query(`SELECT 1 AS found WHERE ${HAS_CHANNEL}`, [workspaceId]);
  if (wanted.length)
    await outbox.add(tx, 'routeIncidents', workspaceId, { incidentIds: incidents.map(({ id }) => id) });
}

/** Adds the same job for a diagnostic's incident, if it has one. */
export async function announceDiagnostic(
  outbox: Outbox,
  tx: SqlTransaction,
  workspaceId: string,
  diagnosticId: string,
): Promise<void> {
  const [incident] = await tx.prepared.query<{ id: string }>(
    `SELECT incident_id AS id FROM v_diagnostics WHERE workspace_id = $1 AND id = $2 AND incident_id IS NOT NULL AND ${HAS_CHANNEL}`,
    [workspaceId, diagnosticId],
  );
  if (incident) await outbox.add(tx, 'routeIncidents', workspaceId, { incidentIds: [incident.id] });
}
