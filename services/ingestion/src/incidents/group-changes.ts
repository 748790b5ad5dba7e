import { isHeartbeat } from '@inquest/catalogue';
import type { Alert } from '@inquest/contracts';
import {
  FLAP_MS,
  Grouping,
  lookupKeysOf,
  SystemMap,
  groupingKeysOf,
  TOGETHER_MS,
  type StoredKey,
  type GroupingKeys,
} from '@inquest/grouping';
import { rankOf } from '../alerts/severity';
import type { Episode } from '../episodes/episodes';
import type { AlertChange } from '../episodes/episode-tracker';
import type { IncidentAlert, IncidentTracker } from './incident-tracker';
import { ACTIVE, isActive, type IncidentRow } from './incident-row';
import { loadIncidents, type IncidentWork } from './incident-store';

type Fired = Extract<AlertChange, { kind: 'fired' }>;

/** A sender's clock may be ahead, so a start in the future is replaced with the present. */
function asFiring({ name, severity, labels, annotations }: Alert, episode: Episode, now: number): IncidentAlert {
  const startedAt = Math.min(episode.episodeAt, now);
  return { id: episode.id, name, severity, rank: rankOf(severity), labels, annotations, startedAt, endedAt: null };
}

async function loadKeys(
  { tx, workspaceId }: IncidentWork,
  arrivals: { alert: IncidentAlert; groupingKeys: GroupingKeys }[],
): Promise<StoredKey[]> {
  if (!arrivals.length) return [];
  const keys = lookupKeysOf(arrivals.map(({ groupingKeys }) => groupingKeys));
  const earliest = arrivals.reduce((time, { alert }) => Math.min(time, alert.startedAt), Infinity);
  return tx.query<StoredKey>(
    `SELECT key, namespace, incident_id AS "incidentId" FROM incident_keys
     WHERE workspace_id = $1 AND key = ANY ($2)
       AND (SELECT last_started_at >= $3 OR (starts_with(key, 'same:') AND resolved_at >= $4) OR (starts_with(key, 'runs:') AND ${ACTIVE})
            FROM incidents WHERE id = incident_id)
     ORDER BY incident_id`,
    [workspaceId, keys, new Date(earliest - TOGETHER_MS), new Date(earliest - FLAP_MS)],
  );
}

/** An incident is over when its last alert is. */
function closeIfOver(tracker: IncidentTracker, incident: IncidentRow, last: Episode): void {
  if (incident.firingCount > 0) return;
  if (last.state === 'stale') tracker.resolve(incident, 'stale');
  else tracker.resolve(incident, 'recovered', Math.max(Number(incident.lastEndedAt), +incident.startedAt));
}

function follow(tracker: IncidentTracker, incident: IncidentRow, change: Exclude<AlertChange, Fired>): void {
  const { episode } = change;
  switch (change.kind) {
    case 'ended': {
      const end = Math.max(Math.min(episode.endsAt ?? 0, tracker.now), Number(incident.lastEndedAt));
      tracker.update(incident, { firingCount: incident.firingCount - 1, lastEndedAt: end ? new Date(end) : null });
      return closeIfOver(tracker, incident, episode);
    }
    case 'revived':
      tracker.update(incident, { firingCount: incident.firingCount + 1 });
      return isActive(incident) ? undefined : tracker.reopen(incident);
    case 'worsened': {
      const alert = asFiring(change.alert, episode, tracker.now);
      tracker.lead(incident, alert);
      if (incident.resolution === 'manual') tracker.reopen(incident);
      return isActive(incident) ? tracker.consider(incident, alert) : undefined;
    }
    case 'reworded':
      return tracker.reword(incident, asFiring(change.alert, episode, tracker.now));
    case 'pushed':
      return incident.skipped === 'already_firing' && isActive(incident) ? tracker.scheduleNow(incident) : undefined;
    case 'truncated':
      if (change.count > incident.truncatedAlerts) tracker.update(incident, { truncatedAlerts: change.count });
  }
}

/** Applies changes of alerts to their incidents, and puts each new alert in an incident. */
export async function groupChanges(work: IncidentWork, changes: AlertChange[]): Promise<void> {
  if (!changes.length) return;
  const { tracker, settings } = work;
  // A sender that reports only changes has no always-firing alert, so its "Heartbeat" alert means that a heartbeat was
  // missed.
  const fired = changes.filter(
    (each): each is Fired => each.kind === 'fired' && (each.episode.awaitsEnd || !isHeartbeat(each.alert.name)),
  );
  const system = fired.length ? await work.system() : new SystemMap();
  const arrivals = new Map(
    fired.map((change) => {
      const alert = asFiring(change.alert, change.episode, tracker.now);
      return [change, { alert, groupingKeys: groupingKeysOf(alert, system, settings.groupBy, change.incoming.group) }];
    }),
  );
  const known = await loadKeys(work, [...arrivals.values()]);
  const holders = [...known, ...changes.map((each) => (each.kind === 'fired' ? each.previous : each.episode))];
  const ids = [...new Set(holders.map((holder) => holder?.incidentId))].filter(Boolean);
  if (ids.length) await loadIncidents(work, 'id = ANY ($2)', [ids]);

  const grouping = new Grouping(tracker, known);
  for (const change of changes) {
    const { episode } = change;
    if (change.kind !== 'fired') {
      const incident = tracker.find(episode.incidentId);
      if (incident) follow(tracker, incident, change);
      continue;
    }
    const arrival = arrivals.get(change);
    if (!arrival) continue;
    const { previous, incoming } = change;
    const quiet = !!incoming.poll?.first;
    const incident = grouping.place(arrival.alert, arrival.groupingKeys, previous?.incidentId ?? null, quiet);
    if (!quiet) tracker.consider(incident, arrival.alert);
    episode.incidentId = incident.id;
    if (incoming.truncated)
      follow(tracker, tracker.get(incident.id), { kind: 'truncated', episode, count: incoming.truncated });
  }

  for (const { episode } of fired) episode.incidentId = tracker.get(episode.incidentId).id;
  await saveKeys(work, grouping);
}

/** Rebuilds the incident's keys after a split, so that later alerts join the right half. */
export async function rekey(work: IncidentWork, incident: IncidentRow, alerts: IncidentAlert[]): Promise<void> {
  // Across workspaces: the incident is this workspace's, and its id alone chooses the right index.
  await work.tx.query('DELETE FROM incident_keys WHERE incident_id = $1', [incident.id]);
  work.tracker.update(incident, { keyCount: 0 });
  const grouping = new Grouping(work.tracker);
  const system = await work.system();
  for (const alert of alerts) grouping.addKeys(incident, groupingKeysOf(alert, system, work.settings.groupBy));
  await saveKeys(work, grouping);
}

async function saveKeys(work: IncidentWork, grouping: Grouping<IncidentRow, IncidentAlert>): Promise<void> {
  const { tracker } = work;
  if (!grouping.newKeys.length) return;
  await work.tx.query(
    `INSERT INTO incident_keys (workspace_id, key, namespace, incident_id)
     SELECT $1, * FROM json_to_recordset($2::json) AS given (key text, namespace text, "incidentId" text) ON CONFLICT DO NOTHING`,
    [
      work.workspaceId,
      JSON.stringify(grouping.newKeys.map((key) => ({ ...key, incidentId: tracker.get(key.incidentId).id }))),
    ],
  );
}
