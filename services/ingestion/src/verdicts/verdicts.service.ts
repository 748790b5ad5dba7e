import { Injectable } from '@nestjs/common';
import type { Payload } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { isActive } from '@inquest/grouping';
import { Outbox, Works, type JobContext } from '@inquest/jobs';
import type { IncidentBook } from '../incidents/incident-book';
import type { IncidentRow, Verdict } from '../incidents/incident-row';
import { IncidentStore, loadIncidents } from '../incidents/incident-store';
import { groupByCause } from './common-causes';
import { separateIfNewOutage } from './relapses';
import { readVerdict } from './stored-verdict';

/** The wait before each further look at an incident that is still inconclusive. */
const RETRY_AFTER_MS = [60_000, 3 * 60_000, 10 * 60_000];
/** A diagnosis that comes later than this after the first alert has had all the data that time can bring. */
const EARLY_MS = 30 * 60_000;

function adopt(book: IncidentBook, incident: IncidentRow, verdict: Verdict): void {
  const last = incident.verdict;
  if (last && last.cause?.key !== verdict.cause?.key) {
    book.update(incident, { formerDiagnosticId: last.diagnosticId });
    book.note(incident, 'verdict_changed', verdict.diagnosticId, verdict.title);
  }
  book.update(incident, {
    ...(!last && { formerDiagnosticId: null }),
    verdict,
    causeKey: verdict.cause?.confident ? verdict.cause.key : null,
    causeTitle: incident.causeTitle && verdict.title,
  });
}

function retryIfEarly(book: IncidentBook, incident: IncidentRow): void {
  const wait = RETRY_AFTER_MS[incident.retries];
  const isEarly = book.now - Number(incident.relapsedAt ?? incident.startedAt) < EARLY_MS;
  if (wait === undefined || !isEarly || !isActive(incident)) return;
  book.update(incident, { retries: incident.retries + 1 });
  book.lookAgain(incident, book.now + wait);
}

/** Lets each verdict correct the grouping, after intake has long answered. */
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
      adopt(work.book, incident, verdict);
      if (verdict.cause) await groupByCause(work, incident);
      else retryIfEarly(work.book, incident);
    });
  }
}
