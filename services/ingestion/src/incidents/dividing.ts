import { isActive } from '@inquest/grouping';
import { millis } from '../episodes/episode-store';
import { rekey } from './group-changes';
import type { IncidentAlert, IncidentTracker } from './incident-tracker';
import type { IncidentRow } from './incident-row';
import type { IncidentWork } from './incident-store';

type NonEmpty = [IncidentAlert, ...IncidentAlert[]];

/** The alerts that leave an incident in a split, and those that stay. Each list has its leading alert first. */
export interface Division {
  leaving: NonEmpty;
  staying: NonEmpty;
}

export function alertsOf({ tx }: IncidentWork, { id }: IncidentRow): Promise<IncidentAlert[]> {
  // Across workspaces: the incident is this workspace's, and its id alone chooses the right index.
  return tx.query<IncidentAlert>(
    `SELECT id, name, severity, rank, labels, annotations,
            ${millis('least(episode_at, now())')} AS "startedAt",
            CASE WHEN state <> 'firing' THEN ${millis('least(coalesce(ends_at, seen_at), now())')} END AS "endedAt"
     FROM alerts WHERE incident_id = $1 ORDER BY rank DESC, episode_at, id`,
    [id],
  );
}

const isNonEmpty = (alerts: IncidentAlert[]): alerts is NonEmpty => alerts.length > 0;

/** Null if either side would be empty. */
export function divisionOf(alerts: IncidentAlert[], leaves: (alert: IncidentAlert) => boolean): Division | null {
  const leaving = alerts.filter(leaves);
  const staying = alerts.filter((alert) => !leaves(alert));
  return isNonEmpty(leaving) && isNonEmpty(staying) ? { leaving, staying } : null;
}

function fill(tracker: IncidentTracker, incident: IncidentRow, alerts: NonEmpty): void {
  const lastEnd = alerts.reduce((last, { endedAt }) => Math.max(last, endedAt ?? 0), 0);
  tracker.update(incident, { ...tracker.emptied(alerts[0]), lastEndedAt: lastEnd ? new Date(lastEnd) : null });
  for (const alert of alerts) tracker.add(incident, alert);
  if (!incident.firingCount) tracker.resolve(incident, 'recovered', Math.max(lastEnd, Number(incident.startedAt)));
}

/** Gives the split-off incident the status of the original, except that it is never acknowledged. */
export function inheritStatus(tracker: IncidentTracker, part: IncidentRow, whole: IncidentRow): void {
  const { resolution, resolvedAt } = whole;
  tracker.update(part, { mergedIntoId: null, status: isActive(whole) ? 'open' : 'resolved', resolution, resolvedAt });
}

/** Moves the leaving alerts to `other`, which has none. */
export async function divide(
  work: IncidentWork,
  incident: IncidentRow,
  other: IncidentRow,
  { leaving, staying }: Division,
): Promise<void> {
  const { tx, tracker, workspaceId } = work;
  fill(tracker, other, leaving);
  fill(tracker, incident, staying);
  await tx.query('UPDATE alerts SET incident_id = $2 WHERE workspace_id = $1 AND id = ANY ($3)', [
    workspaceId,
    other.id,
    leaving.map(({ id }) => id),
  ]);
  await rekey(work, incident, staying);
  await rekey(work, other, leaving);
}

/** After a person has divided an incident, its verdict may be about alerts that it no longer has. */
export function diagnoseFromScratch(tracker: IncidentTracker, incident: IncidentRow, lead: IncidentAlert): void {
  const hadCause = Boolean(incident.verdict?.cause);
  tracker.clearVerdict(incident);
  tracker.update(incident, { ...tracker.undiagnosed(), earlier: null, relapsedAt: null, handled: true });
  // One that is over would otherwise lose its cause for good.
  if (isActive(incident) || hadCause) tracker.consider(incident, lead);
}
