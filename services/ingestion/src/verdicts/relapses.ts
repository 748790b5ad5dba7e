import { isNewOutage } from '@inquest/grouping';
import { alertsOf, divide, divisionOf, inheritStatus } from '../incidents/dividing';
import type { EarlierEpisode, IncidentRow, Verdict } from '../incidents/incident-row';
import type { IncidentWork } from '../incidents/incident-store';
import { readVerdict } from './stored-verdict';

/**
 * Moves everything that the old incident gathered since the relapse to the new one. Returns the ids of the diagnoses
 * that moved.
 */
async function moveHistory(
  { tx, workspaceId }: IncidentWork,
  from: string,
  to: string,
  earlier: EarlierEpisode,
): Promise<string[]> {
  const since = new Date(earlier.reopenedAt);
  const diagnoses = await tx.query<{ id: string }>(
    `WITH absorbed AS (UPDATE incidents SET merged_into_id = $2 WHERE merged_into_id = $1 AND workspace_id = $6
                         AND started_at >= $4 RETURNING id),
          links AS (UPDATE incident_links SET incident_id = $2 WHERE incident_id = $1 AND other_id IN (SELECT id FROM absorbed)),
          notes AS (UPDATE incident_notes SET incident_id = $2 WHERE incident_id = $1 AND created_at >= $3),
          events AS (UPDATE incident_events SET incident_id = $2 WHERE incident_id = $1 AND created_at >= $3 AND kind <> 'reopened'
                       AND detail IS DISTINCT FROM $5 RETURNING kind, detail)
     SELECT detail AS id FROM events WHERE kind = 'diagnosed' AND detail IS NOT NULL`,
    [from, to, since, new Date(earlier.endedAt), earlier.verdictId ?? '', workspaceId],
  );
  return diagnoses.map(({ id }) => id);
}

/**
 * Makes the latest episode an incident of its own if its verdict is not that of the episode before, and leaves the
 * old incident as it was before the relapse.
 */
export async function separateIfNewOutage(
  work: IncidentWork,
  incident: IncidentRow,
  verdict: Verdict,
): Promise<{ created: IncidentRow; diagnosticIds: string[] } | null> {
  const { tx, tracker, workspaceId } = work;
  const { earlier } = incident;
  // Once this episode has shown the same cause, a later look that finds nothing does not make it another outage.
  if (!earlier?.verdictId || (!verdict.cause && incident.verdict?.cause)) return null;
  const before = await readVerdict(tx, workspaceId, earlier.verdictId);
  if (!before || !isNewOutage(before.cause, verdict.cause)) return null;
  const division = divisionOf(await alertsOf(work, incident), ({ startedAt }) => startedAt >= earlier.endedAt);
  if (!division) return null;

  const episode = { ...incident };
  const created = tracker.open(division.leaving[0], false);
  inheritStatus(tracker, created, incident);
  tracker.update(incident, {
    status: 'resolved',
    resolution: earlier.resolution,
    resolvedAt: new Date(earlier.resolvedAt),
  });
  await divide(work, incident, created, division);
  // Its alerts are stored under it now, so it must be saved even if this transaction merges it away.
  tracker.opened.delete(created);
  tracker.update(created, {
    ...(episode.status === 'acknowledged' && created.status === 'open' && { status: 'acknowledged', handled: true }),
    assigneeId: episode.assigneeId,
    diagnosticId: verdict.diagnosticId,
    diagnosedAt: episode.diagnosedAt,
    diagnosisCount: episode.diagnosisCount,
    diagnosedNames: episode.diagnosedNames,
    diagnosedRank: episode.diagnosedRank,
    // An alert whose verdict comes and goes is still flapping, so only a second named cause starts the count again.
    relapses: before.cause && verdict.cause ? 0 : episode.relapses - Number(verdict.cause !== null),
  });
  if (episode.diagnosisDueAt) tracker.schedule(created, Number(episode.diagnosisDueAt));

  tracker.clearVerdict(incident);
  tracker.update(incident, {
    relapsedAt: earlier.relapsedAt === null ? null : new Date(earlier.relapsedAt),
    earlier: null,
    diagnosisDueAt: null,
    diagnosticId: earlier.diagnosticId,
    formerDiagnosticId: earlier.diagnosticId ? null : earlier.verdictId,
    verdict: earlier.diagnosticId ? before : null,
    causeTitle: earlier.causeTitle,
    skipped: earlier.diagnosticId ? null : 'flapping',
  });
  const diagnosticIds = await moveHistory(work, incident.id, created.id, earlier);
  tracker.note(incident, 'separated', created.id);
  tracker.note(created, 'separated', incident.id);
  return { created, diagnosticIds };
}
