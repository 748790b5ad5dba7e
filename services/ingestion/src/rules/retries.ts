import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { Rpc, workspaceCaller } from '@inquest/rpc';
import { ACTIVE } from '../incidents/incident-row';
import { IncidentStore, loadIncidents } from '../incidents/incident-store';
import { capForRank } from './admission';
import { startedThisHour } from './diagnoses.service';

const LOOK_MS = 10_000;
const PER_LOOK = 50;
/** A source can answer a test and still fail every diagnosis, as when its queries time out. */
const MAX_FAILED_DIAGNOSES = 3;

const CAPPED = `${ACTIVE} AND skipped = 'hourly_cap' AND diagnosis_due_at IS NULL`;
/** SQL for an incident whose latest diagnosis failed, with no other pending. */
const FAILED = `${ACTIVE} AND skipped IS NULL AND diagnosis_due_at IS NULL
  AND (SELECT status FROM v_diagnostics WHERE id = incidents.diagnostic_id) = 'failed'
  AND NOT EXISTS (SELECT FROM diagnosis_requests WHERE incident_id = incidents.id AND input IS NOT NULL)`;

/** OFFSET keeps the search on the index that starts with the workspace. */
const everywhere = (where: string): string =>
  `v_workspaces AS workspace, LATERAL (SELECT * FROM incidents WHERE workspace_id = workspace.id AND ${where} OFFSET 0) AS incident`;

/**
 * Retries the diagnosis of open incidents that were blocked by something temporary: the hourly limit, or a data source
 * that was down.
 */
@Injectable()
export class DiagnosisRetries {
  constructor(
    private readonly db: Database,
    private readonly incidents: IncidentStore,
    private readonly rpc: Rpc,
  ) {}

  @Every(LOOK_MS)
  async afterCap(): Promise<void> {
    // Across workspaces: it finds the workspaces that have work.
    for (const { id } of await this.db.query<{ id: string }>(`SELECT DISTINCT workspace.id FROM ${everywhere(CAPPED)}`))
      await this.incidents.change(id, async (work) => {
        const started = await startedThisHour(work);
        const capped = await loadIncidents(work, `${CAPPED} ORDER BY rank DESC, id DESC LIMIT ${PER_LOOK}`, []);
        for (const incident of capped)
          if (started < capForRank(work.settings.hourlyCap, incident.rank)) work.tracker.scheduleNow(incident);
      });
  }

  @Every(LOOK_MS)
  async afterOutage(signal: AbortSignal): Promise<void> {
    // Across workspaces: it finds the workspaces that have work.
    const outages = await this.db.query<{ workspaceId: string; connectionId: string; diagnosticIds: string[] }>(
      `SELECT incident.workspace_id AS "workspaceId", connection_id AS "connectionId",
              array_agg(DISTINCT diagnostic_id) AS "diagnosticIds"
       FROM ${everywhere(FAILED)} JOIN v_outages USING (diagnostic_id)
       WHERE (SELECT count(*) FROM v_diagnostics WHERE incident_id = incident.id AND status = 'failed') <= ${MAX_FAILED_DIAGNOSES}
       GROUP BY 1, 2`,
    );
    await Promise.all(
      outages.map(async ({ workspaceId, connectionId: id, diagnosticIds }) => {
        const { ok } = await this.rpc.call('probeConnection', { id }, workspaceCaller(workspaceId), { signal });
        if (ok) await this.diagnoseAgain(workspaceId, diagnosticIds);
      }),
    );
  }

  private diagnoseAgain(workspaceId: string, failedIds: string[]): Promise<void> {
    return this.incidents.change(workspaceId, async (work) => {
      for (const incident of await loadIncidents(work, `${FAILED} AND diagnostic_id = ANY ($2)`, [failedIds])) {
        // The alerts that the failed diagnosis covered count as new again.
        work.tracker.update(incident, { diagnosedNames: [], diagnosedRank: -1 });
        work.tracker.scheduleNow(incident);
      }
    });
  }
}
