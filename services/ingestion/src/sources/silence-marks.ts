import { Injectable } from '@nestjs/common';
import { Database, toJson } from '@inquest/db';
import { IncidentStore, loadIncidents, type IncidentWork } from '../incidents/incident-store';
import { silencesOn, type LiveAlert } from './sightings';
import type { Answer } from './source-reader';

/**
 * The alerts whose stored silences differ from those in `$2`, which gives them by fingerprint. An alert keeps its mark
 * while one of its sources does not answer (`$3`), and a poll that a later one has overtaken (`$4`) changes nothing.
 */
const OUTDATED = `WITH given AS (SELECT * FROM json_to_recordset($2::json) AS given (fingerprint text, ids text[]))
  SELECT * FROM (
    SELECT alert.id, given.ids FROM given, LATERAL (
      SELECT id, state, silenced_by FROM alerts
      WHERE fingerprint = given.fingerprint COLLATE "C" AND workspace_id = $1 ORDER BY episode_at DESC LIMIT 1
    ) AS alert WHERE state = 'firing' AND silenced_by <> given.ids
    UNION ALL
    SELECT id, '{}' FROM alerts WHERE workspace_id = $1 AND cardinality(silenced_by) > 0
      AND (state <> 'firing' OR NOT (polled_by && $3 OR fingerprint IN (SELECT fingerprint FROM given)))
  ) AS outdated
  WHERE NOT EXISTS (SELECT FROM alert_sources WHERE workspace_id = $1 AND polled_at > $4)`;

/** An alert counts as silenced only if no Alertmanager would still notify of it. */
function marksOf(alerts: LiveAlert[]): { fingerprint: string; ids: string[] }[] {
  return alerts.flatMap(({ suppressed, copies }) => {
    const ids = suppressed ? [...new Set(copies.flatMap(silencesOn))].sort() : [];
    const fingerprints = new Set(ids.length ? copies.map(({ incoming }) => incoming.fingerprint) : []);
    return [...fingerprints].map((fingerprint) => ({ fingerprint, ids }));
  });
}

/**
 * Records on the timeline that a silence began or ended, unless it was made through Inquest and is recorded already.
 */
async function noteChanges(work: IncidentWork, incidentIds: string[]): Promise<void> {
  const rows = await work.tx.query<{ id: string; silenced: boolean; noted: string | null }>(
    `SELECT id, silenced_count > 0 AS silenced, (
       SELECT kind FROM incident_events WHERE incident_id = handling.id AND kind IN ('silenced', 'unsilenced') ORDER BY id DESC LIMIT 1
     ) AS noted FROM v_incident_handling AS handling WHERE workspace_id = $1 AND id = ANY ($2)`,
    [work.workspaceId, incidentIds],
  );
  const states = new Map(rows.map((row) => [row.id, row]));
  for (const incident of await loadIncidents(work, 'id = ANY ($2)', [incidentIds])) {
    const { silenced, noted } = states.get(incident.id) ?? {};
    // This brings its cards up to date even when the timeline has nothing new to say.
    work.tracker.update(incident, {});
    if (silenced !== (noted === 'silenced')) work.tracker.note(incident, silenced ? 'silenced' : 'unsilenced');
  }
}

/** Keeps on each firing alert the silences that a poll shows on it, whoever made them. */
@Injectable()
export class SilenceMarks {
  constructor(
    private readonly db: Database,
    private readonly incidents: IncidentStore,
  ) {}

  async update(workspaceId: string, answers: Answer[], alerts: LiveAlert[], askedAt: Date): Promise<void> {
    const away = answers.filter(({ ok, source }) => !ok && source.kind === 'alertmanager');
    const values = [workspaceId, toJson(marksOf(alerts)), away.map(({ source }) => source.id), askedAt];
    if (!(await this.db.query(`${OUTDATED} LIMIT 1`, values)).length) return;
    await this.incidents.change(workspaceId, async (work) => {
      const changed = await work.tx.query<{ id: string }>(
        `WITH marked AS (
           UPDATE alerts SET silenced_by = outdated.ids FROM (${OUTDATED}) AS outdated
           WHERE workspace_id = $1 AND alerts.id = outdated.id RETURNING incident_id, state)
         SELECT DISTINCT incident_id AS id FROM marked WHERE state = 'firing' AND incident_id IS NOT NULL`,
        values,
      );
      await noteChanges(
        work,
        changed.map(({ id }) => id),
      );
    });
  }
}
