import type { Request } from '@inquest/contracts';
import type { IncidentRow } from '../incidents/incident-row';
import type { IncidentWork } from '../incidents/incident-store';

type Start = Request<'startIncidentDiagnostic'>;

/**
 * Finds an unfinished diagnosis that a person asked for in the last few seconds, with the same agent. Returns the
 * request while it is still starting, and its diagnostic after that.
 */
export async function justAskedFor(
  { tx }: IncidentWork,
  { id, workspaceId, diagnosticId }: IncidentRow,
  agentId: string | null,
): Promise<Start | { id: string } | undefined> {
  const [asked] = await tx.query<{ input: Start | null }>(
    `SELECT input FROM diagnosis_requests WHERE workspace_id = $1 AND incident_id = $2 AND NOT automatic
       AND created_at > now() - interval '10 seconds' ORDER BY id DESC LIMIT 1`,
    [workspaceId, id],
  );
  if (!asked) return undefined;
  if (asked.input) return asked.input.agentId === agentId ? asked.input : undefined;
  const [running] = await tx.query<{ id: string }>(
    `SELECT id FROM v_diagnostics WHERE workspace_id = $1 AND id = $2 AND status IN ('queued', 'running')
       AND ($3::text IS NULL OR agent_id = $3)`,
    [workspaceId, diagnosticId, agentId],
  );
  return running;
}
