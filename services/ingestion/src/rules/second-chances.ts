import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { Rpc, workspaceCaller } from '@inquest/rpc';
import { ACTIVE } from '../incidents/incident-row';
import { IncidentStore, loadIncidents } from '../incidents/incident-store';
import { allowance } from './admission';
import { startedThisHour } from './diagnoses.service';

const LOOK_MS = 10_000;
const PER_LOOK = 50;
/** A source can answer a test and still fail every diagnosis, as when its queries time out. */
const MAX_FAILED_DIAGNOSES = 3;

const CAPPED = `${ACTIVE} AND skipped = 'hourly_cap' AND diagnosis_due_at IS NULL`;
/** Its latest diagnosis failed, and no other is on its way. */
const FAILED = `${ACTIVE} AND skipped IS NULL AND diagnosis_due_at IS NULL
  AND (SELECT status FROM v_diagnostics WHERE id = incidents.diagnostic_id) = 'failed'
  AND NOT EXISTS (SELECT FROM diagnosis_requests WHERE incident_id = incidents.id AND input IS NOT NULL)`;

/** OFFSET keeps the search on the index that starts with the workspace. */
const everywhere = (where: string): string =>
  `v_workspaces AS workspace, LATERAL (SELECT * FROM incidents WHERE workspace_id = workspace.id AND ${where} OFFSET 0) AS incident`;

/** Takes up open incidents whose diagnosis was kept from them by something that passes. */
@Injectable()
export class SecondChances {
  constructor(
    private readonly db: Database,
    private readonly incidents: IncidentStore,
    private readonly rpc: Rpc,
  ) {}

  @Every(LOOK_MS)
  async afterCap(): Promise<void> {
    for (const { id } of await this.db.query<{ id: string }>(`SELECT DISTINCT workspace.id FROM ${everywhere(CAPPED)}`))
      await this.incidents.change(id, async (work) => {
        const started = await startedThisHour(work);
        const capped = await loadIncidents(work, `${CAPPED} ORDER BY rank DESC, id DESC LIMIT ${PER_LOOK}`, []);
        for (const incident of capped)
          if (started < allowance(work.settings.hourlyCap, incident.rank)) work.book.takeUp(incident);
      });
  }

  @Every(LOOK_MS)
  async afterOutage(signal: AbortSignal): Promise<void> {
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
        // What a failed diagnosis was about is news again.
        work.book.update(incident, { diagnosedNames: [], diagnosedRank: -1 });
        work.book.takeUp(incident);
      }
    });
  }
}
