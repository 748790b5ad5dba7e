import { isActive } from '@inquest/grouping';
import { rekey } from './group-movements';
import type { IncidentBook, Member } from './incident-book';
import type { IncidentRow } from './incident-row';
import type { IncidentWork } from './incident-store';

export type Held = Member & { id: string; firing: boolean; endedAt: number | null };
type Some = [Held, ...Held[]];

/** An incident's alerts, those that leave it and those that stay. Each side has its leading alert first. */
export interface Division {
  leaving: Some;
  staying: Some;
}

export function alertsOf({ tx }: IncidentWork, { id }: IncidentRow): Promise<Held[]> {
  return tx.query<Held>(
    `SELECT id, name, severity, rank, labels, annotations, state = 'firing' AS firing,
            round(date_part('epoch', least(episode_at, now())) * 1000) AS "startedAt",
            round(date_part('epoch', least(coalesce(ends_at, seen_at), now())) * 1000) AS "endedAt"
     FROM alerts WHERE incident_id = $1 ORDER BY rank DESC, episode_at, id`,
    [id],
  );
}

const isSome = (alerts: Held[]): alerts is Some => alerts.length > 0;

/** Null if either side would be empty. */
export function divisionOf(alerts: Held[], leaves: (alert: Held) => boolean): Division | null {
  const leaving = alerts.filter(leaves);
  const staying = alerts.filter((alert) => !leaves(alert));
  return isSome(leaving) && isSome(staying) ? { leaving, staying } : null;
}

function fill(book: IncidentBook, incident: IncidentRow, alerts: Some): void {
  const lastEnd = alerts.reduce((last, { firing, endedAt }) => Math.max(last, firing ? 0 : Number(endedAt)), 0);
  book.update(incident, { ...book.emptied(alerts[0]), lastEndedAt: lastEnd ? new Date(lastEnd) : null });
  for (const alert of alerts) book.add(incident, alert, alert.firing);
  if (!incident.firingCount) book.resolve(incident, 'recovered', Math.max(lastEnd, Number(incident.startedAt)));
}

/** Gives a part the status of the whole, since a part of what is over is over too. It is not acknowledged. */
export function inheritStatus(book: IncidentBook, part: IncidentRow, whole: IncidentRow): void {
  const { resolution, resolvedAt } = whole;
  book.update(part, { mergedIntoId: null, status: isActive(whole) ? 'open' : 'resolved', resolution, resolvedAt });
}

/** Moves the leaving alerts to `other`, which has none. */
export async function divide(
  work: IncidentWork,
  incident: IncidentRow,
  other: IncidentRow,
  { leaving, staying }: Division,
): Promise<void> {
  const { tx, book, workspaceId } = work;
  fill(book, other, leaving);
  fill(book, incident, staying);
  await tx.query('UPDATE alerts SET incident_id = $2 WHERE workspace_id = $1 AND id = ANY ($3)', [
    workspaceId,
    other.id,
    leaving.map(({ id }) => id),
  ]);
  await rekey(work, incident, staying);
  await rekey(work, other, leaving);
}

/** After a person has divided an incident, its verdict may be about alerts that it no longer has. */
export function diagnoseAfresh(book: IncidentBook, incident: IncidentRow, lead: Member): void {
  book.outdate(incident);
  book.update(incident, { ...book.undiagnosed(), earlier: null, relapsedAt: null, handled: true });
  if (isActive(incident)) book.consider(incident, lead);
}
