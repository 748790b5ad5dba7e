import { isHeartbeat } from '@inquest/catalogue';
import {
  FLAP_MS,
  Grouping,
  keysOf,
  SystemMap,
  tiesOf,
  TOGETHER_MS,
  type StoredKey,
  type Ties,
} from '@inquest/grouping';
import type { Content } from '../alerts/reading';
import type { Episode } from '../episodes/episodes';
import type { Movement } from '../episodes/ledger';
import type { IncidentBook, Member } from './incident-book';
import { ACTIVE, isActive, type IncidentRow } from './incident-row';
import { loadIncidents, type IncidentWork } from './incident-store';

type Fired = Extract<Movement, { kind: 'fired' }>;

/** A sender's clock may be ahead, and nothing begins in the future. */
function memberOf({ name, severity, rank, labels, annotations }: Content, episode: Episode, now: number): Member {
  return { name, severity, rank, labels, annotations, startedAt: Math.min(episode.episodeAt, now) };
}

async function loadKeys(
  { tx, workspaceId }: IncidentWork,
  arrivals: { alert: Member; ties: Ties }[],
): Promise<StoredKey[]> {
  if (!arrivals.length) return [];
  const keys = new Set<string>();
  let earliest = Infinity;
  for (const { alert, ties } of arrivals) {
    for (const key of keysOf(ties)) keys.add(key);
    earliest = Math.min(earliest, alert.startedAt);
  }
  return tx.query<StoredKey>(
    `SELECT key, namespace, incident_id AS "incidentId" FROM incident_keys WHERE workspace_id = $1 AND key = ANY ($2)
       AND (SELECT last_started_at >= $3 OR (starts_with(key, 'same:') AND resolved_at >= $4) OR (starts_with(key, 'runs:') AND ${ACTIVE})
            FROM incidents WHERE id = incident_id)
     ORDER BY incident_id`,
    [workspaceId, [...keys], new Date(earliest - TOGETHER_MS), new Date(earliest - FLAP_MS)],
  );
}

/** An incident is over when its last alert is. */
function closeIfOver(book: IncidentBook, incident: IncidentRow, last: Episode): void {
  if (incident.firingCount > 0) return;
  if (last.state === 'stale') book.resolve(incident, 'stale');
  else book.resolve(incident, 'recovered', Math.max(Number(incident.lastEndedAt), +incident.startedAt));
}

function follow(book: IncidentBook, incident: IncidentRow, movement: Exclude<Movement, Fired>): void {
  const { episode } = movement;
  switch (movement.kind) {
    case 'ended': {
      const end = Math.max(Math.min(episode.endsAt ?? 0, book.now), Number(incident.lastEndedAt));
      book.update(incident, { firingCount: incident.firingCount - 1, lastEndedAt: end ? new Date(end) : null });
      return closeIfOver(book, incident, episode);
    }
    case 'revived':
      book.update(incident, { firingCount: incident.firingCount + 1 });
      return isActive(incident) ? undefined : book.reopen(incident);
    case 'worsened':
      book.lead(incident, memberOf(movement.content, episode, book.now));
      if (incident.resolution === 'manual') book.reopen(incident);
      return isActive(incident) ? book.consider(incident, movement.content) : undefined;
    case 'reworded':
      return book.reword(incident, memberOf(movement.content, episode, book.now));
    case 'pushed':
      return incident.skipped === 'already_firing' && isActive(incident) ? book.takeUp(incident) : undefined;
    case 'truncated':
      if (movement.count > incident.truncatedAlerts) book.update(incident, { truncatedAlerts: movement.count });
  }
}

/** Carries what happened to alerts over to their incidents, and gives each new alert its incident. */
export async function groupMovements(work: IncidentWork, movements: Movement[]): Promise<void> {
  if (!movements.length) return;
  const { book, settings } = work;
  // A sender that reports only changes has no alert that always fires, so its "Heartbeat" is one that was missed.
  const fired = movements.filter(
    (each): each is Fired => each.kind === 'fired' && (each.episode.awaitsEnd || !isHeartbeat(each.content.name)),
  );
  const system = fired.length ? await work.system() : new SystemMap();
  const arrivals = new Map(
    fired.map((movement) => {
      const alert = memberOf(movement.content, movement.episode, book.now);
      return [movement, { alert, ties: tiesOf(alert, system, settings.groupBy, movement.reading.group) }];
    }),
  );
  const known = await loadKeys(work, [...arrivals.values()]);
  const holders = [...known, ...movements.map((each) => (each.kind === 'fired' ? each.previous : each.episode))];
  const ids = [...new Set(holders.map((holder) => holder?.incidentId))].filter(Boolean);
  if (ids.length) await loadIncidents(work, 'id = ANY ($2)', [ids]);

  const grouping = new Grouping(book, known);
  for (const movement of movements) {
    const { episode } = movement;
    if (movement.kind !== 'fired') {
      const incident = book.find(episode.incidentId);
      if (incident) follow(book, incident, movement);
      continue;
    }
    const arrival = arrivals.get(movement);
    if (!arrival) continue;
    const { previous, reading } = movement;
    const quiet = !!reading.poll?.first;
    const incident = grouping.place(arrival.alert, arrival.ties, previous?.incidentId ?? null, quiet);
    if (!quiet) book.consider(incident, arrival.alert);
    episode.incidentId = incident.id;
    if (reading.truncated)
      follow(book, book.find(incident.id)!, { kind: 'truncated', episode, count: reading.truncated });
  }

  for (const { episode } of fired) episode.incidentId = book.find(episode.incidentId)!.id;
  await saveKeys(work, grouping);
}

/** After a split, lets later alerts find the half that they relate to. */
export async function rekey(work: IncidentWork, incident: IncidentRow, alerts: Member[]): Promise<void> {
  await work.tx.query('DELETE FROM incident_keys WHERE incident_id = $1', [incident.id]);
  work.book.update(incident, { keyCount: 0 });
  const grouping = new Grouping(work.book);
  const system = await work.system();
  for (const alert of alerts) grouping.tie(incident, tiesOf(alert, system, work.settings.groupBy));
  await saveKeys(work, grouping);
}

async function saveKeys(work: IncidentWork, grouping: Grouping<IncidentRow, Member>): Promise<void> {
  const { book } = work;
  if (!grouping.newKeys.length) return;
  await work.tx.query(
    `INSERT INTO incident_keys (workspace_id, key, namespace, incident_id)
     SELECT $1, * FROM json_to_recordset($2::json) AS given (key text, namespace text, "incidentId" text) ON CONFLICT DO NOTHING`,
    [
      work.workspaceId,
      JSON.stringify(grouping.newKeys.map((key) => ({ ...key, incidentId: book.find(key.incidentId)!.id }))),
    ],
  );
}
