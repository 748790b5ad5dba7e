import { Injectable } from '@nestjs/common';
import type { Payload } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { isActive } from '@inquest/grouping';
import { Outbox, Works, type JobContext } from '@inquest/jobs';
import type { IncidentTracker } from '../incidents/incident-tracker';
import type { IncidentRow, Verdict } from '../incidents/incident-row';
import { IncidentStore, loadIncidents } from '../incidents/incident-store';
import { groupByCause } from './common-causes';
import { separateIfNewOutage } from './relapses';
import { readVerdict } from './stored-verdict';

/** The wait before each repeat diagnosis of an incident that is still inconclusive. */
const RETRY_AFTER_MS = [60_000, 3 * 60_000, 10 * 60_000];
/** A diagnosis this long after the first alert is not repeated, because waiting would bring no more useful data. */
const EARLY_MS = 30 * 60_000;

function adopt(tracker: IncidentTracker, incident: IncidentRow, verdict: Verdict): void {
  const last = incident.verdict;
  if (last && last.cause?.key !== verdict.cause?.key) {
    tracker.update(incident, { formerDiagnosticId: last.diagnosticId });
    tracker.note(incident, 'verdict_changed', verdict.diagnosticId, verdict.title);
  }
  tracker.update(incident, {
    ...(!last && { formerDiagnosticId: null }),
    verdict,
    causeKey: verdict.cause?.confident ? verdict.cause.key : null,
    causeTitle: incident.causeTitle && verdict.title,
  });
}

function retryIfEarly(tracker: IncidentTracker, incident: IncidentRow): void {
  const wait = RETRY_AFTER_MS[incident.retries];
  const isEarly = tracker.now - Number(incident.relapsedAt ?? incident.startedAt) < EARLY_MS;
  if (wait === undefined || !isEarly || !isActive(incident)) return;
  tracker.update(incident, { retries: incident.retries + 1 });
  tracker.lookAgain(incident, tracker.now + wait);
}

/** Uses each verdict to correct the grouping, in the background. */
@Injectable()
export class VerdictsService {
  constructor(
    private readonly db: Database,
    private readonly incidents: IncidentStore,
    private readonly outbox: Outbox,
  ) {}

  @Works('weighVerdict')
  async weigh({ incidentId, diagnosticId }: Payload<'weighVerdict'>, { workspaceId }: JobContext): Promise<void> {
    const verdict = await readVerdict(this.db, workspaceId, diagnosticId);
    if (!verdict) return;
    await this.incidents.change(workspaceId, async (work) => {
      const [diagnosed] = await loadIncidents(
        work,
        'id = (SELECT coalesce(merged_into_id, id) FROM incidents WHERE id = $2) AND diagnostic_id = $3',
        [incidentId, diagnosticId],
      );
      // A later diagnosis or a later episode has taken its place, or it was weighed before.
      if (!diagnosed || diagnosed.verdict?.diagnosticId === diagnosticId) return;
      const separated = await separateIfNewOutage(work, diagnosed, verdict);
      if (separated) {
        const { created, diagnosticIds } = separated;
        await this.outbox.add(work.tx, 'moveDiagnostics', workspaceId, { incidentId: created.id, diagnosticIds });
      }
      const incident = separated?.created ?? diagnosed;
      adopt(work.tracker, incident, verdict);
      if (verdict.cause) await groupByCause(work, incident);
      else retryIfEarly(work.tracker, incident);
    });
  }
}
