import type { Labels } from '@inquest/contracts';
import {
  isActive,
  OVERLAP_SLACK_MS,
  ownersOf,
  relationOf,
  type DiagnosedEpisode,
  type Relation,
} from '@inquest/grouping';
import type { IncidentRow } from '../incidents/incident-row';
import { loadIncidents, type IncidentWork } from '../incidents/incident-store';

/** Each new verdict is compared with this many incidents, so a wider outage is merged over several verdicts. */
const MAX_COMPARED = 20;
/** This many alerts are enough to tell which team owns an incident. */
const OWNER_SAMPLE = 100;

const startOf = ({ relapsedAt, startedAt }: IncidentRow): number => Number(relapsedAt ?? startedAt);

async function episodeOf({ tx }: IncidentWork, incident: IncidentRow): Promise<DiagnosedEpisode> {
  // Across workspaces: the incident is this workspace's, and its id alone chooses the right index.
  const alerts = await tx.query<{ labels: Labels }>(
    `SELECT labels FROM alerts WHERE incident_id = $1 ORDER BY id DESC LIMIT ${OWNER_SAMPLE}`,
    [incident.id],
  );
  return {
    cause: incident.verdict?.cause ?? null,
    from: startOf(incident),
    to: incident.resolvedAt && Number(incident.resolvedAt),
    owners: ownersOf(alerts.map(({ labels }) => labels)),
    scope: incident.scope,
    // Resolving an incident by hand also counts as handling it.
    handled: incident.handled || incident.resolution === 'manual',
  };
}

/** Resolves to whether the link is new. A merge notes the other's alerts, so that it can be undone. */
async function saveLink(
  { tx, workspaceId }: IncidentWork,
  incident: IncidentRow,
  other: IncidentRow,
  relation: Relation,
): Promise<boolean> {
  const saved = await tx.query(
    `INSERT INTO incident_links AS link (workspace_id, incident_id, other_id, relation, cause_key, cause, alert_ids)
     VALUES ($1, $2, $3, $4, $5, $6, ARRAY(SELECT id FROM alerts WHERE $4 = 'merged' AND incident_id = $3))
     ON CONFLICT (incident_id, other_id) DO UPDATE SET (relation, cause_key, cause, alert_ids) =
       (excluded.relation, excluded.cause_key, excluded.cause, excluded.alert_ids)
     WHERE (link.relation, link.cause_key) <> (excluded.relation, excluded.cause_key) RETURNING 1`,
    [
      workspaceId,
      incident.id,
      other.id,
      relation === 'same' ? 'merged' : relation,
      other.causeKey,
      other.verdict?.title,
    ],
  );
  return saved.length > 0;
}

async function link(work: IncidentWork, from: IncidentRow, to: IncidentRow, relation: Relation): Promise<void> {
  if (await saveLink(work, from, to, relation)) work.tracker.note(from, 'linked', to.id, to.verdict?.title);
}

/**
 * Chooses the incident that survives a merge. An open one is preferred, then one with earlier episodes, and then the
 * older.
 */
function survivorOf(a: IncidentRow, b: IncidentRow): IncidentRow {
  const lead = +isActive(a) - +isActive(b) || +!!a.relapsedAt - +!!b.relapsedAt || (a.id < b.id ? 1 : -1);
  return lead > 0 ? a : b;
}

/** Merges or links the incidents that overlap this one and have its cause. A verdict that a person corrected joins nothing. */
export async function groupByCause(work: IncidentWork, incident: IncidentRow): Promise<void> {
  if (!incident.causeKey) return;
  const others = await loadIncidents(
    work,
    `cause_key = $2 AND id <> $3 AND status <> 'merged' AND (resolved_at IS NULL OR resolved_at >= $4)
       AND NOT EXISTS (SELECT FROM v_corrections AS corrected WHERE corrected.workspace_id = $1
         AND corrected.diagnostic_id IN (incidents.diagnostic_id, $5) AND corrected.cause IS NOT NULL)
     ORDER BY id LIMIT ${MAX_COMPARED}`,
    [incident.causeKey, incident.id, new Date(startOf(incident) - OVERLAP_SLACK_MS), incident.diagnosticId],
  );
  if (!others.length) return;
  // Each is compared with the incident as it was diagnosed, whose owners and edges a merge would blur.
  const own = await episodeOf(work, incident);
  const related: { other: IncidentRow; relation: Relation }[] = [];
  for (const other of others) {
    const relation = relationOf(own, await episodeOf(work, other));
    if (relation) related.push({ other, relation });
  }

  const same = related.filter(({ relation }) => relation === 'same').map(({ other }) => other);
  const survivor = same.reduce(survivorOf, incident);
  for (const other of [incident, ...same].filter((each) => each !== survivor)) {
    await saveLink(work, survivor, other, 'same');
    work.tracker.merge(survivor, other, survivor.verdict?.title);
    work.tracker.update(survivor, { causeTitle: survivor.verdict?.title ?? null, earlier: null });
  }
  for (const { other, relation } of related.filter((each) => each.relation !== 'same')) {
    await link(work, survivor, other, relation);
    await link(work, other, survivor, relation);
  }
}
