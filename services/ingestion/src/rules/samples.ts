import { parseMatchers } from '@inquest/matchers';
import { toStorable } from '@inquest/redaction';
import { ALERT_COLUMNS, type AlertRow } from '../alerts/alert-rows';
import type { IncidentRow } from '../incidents/incident-row';
import type { IncidentWork } from '../incidents/incident-store';
import type { Candidate } from './admission';

/** A diagnosis accepts one leading alert and 100 related ones. */
const SAMPLE = 101;
const LEADING_FIRST = `state = 'firing' DESC, rank DESC, episode_at, id`;

/** The alerts of earlier episodes would only mislead a diagnosis. */
const episodeStartOf = ({ earlier }: IncidentRow): Date | string => (earlier ? new Date(earlier.endedAt) : '-infinity');

/**
 * Returns the leading alert of each set that the rules cannot tell apart. Each has only the labels that the rules read.
 */
export function candidatesOf({ tx, settings }: IncidentWork, incident: IncidentRow): Promise<Candidate[]> {
  const matchers = settings.rules.flatMap(({ match }) => match.flatMap(parseMatchers));
  const names = [...new Set(matchers.map(({ name }) => toStorable(name)))];
  const values = names.map((_name, at) => `coalesce(labels ->> ($2::text[])[${at + 1}], '')`);
  // Unchecked SQL: it reads one label for each that the rules name.
  return tx.query<Candidate>(
    `SELECT id, name, rank, jsonb_object($2::text[], read) AS labels FROM (
       SELECT DISTINCT ON (name, rank, read) id, name, rank, state, episode_at, ARRAY[${values}]::text[] AS read
       FROM alerts WHERE incident_id = $1 AND episode_at >= $3 ORDER BY name, rank, read, ${LEADING_FIRST}
     ) AS kinds ORDER BY ${LEADING_FIRST}`,
    [incident.id, names, episodeStartOf(incident)],
  );
}

/**
 * Samples the incident's alerts. The leading alert comes first. Every name and service is then included once before any
 * is repeated, with the most severe and the earliest preferred.
 */
export function sampleAlerts(
  { tx, workspaceId }: IncidentWork,
  incident: IncidentRow,
  leadId = '',
): Promise<AlertRow[]> {
  return tx.query<AlertRow>(
    `SELECT ${ALERT_COLUMNS} FROM alerts WHERE workspace_id = $1 AND id = ANY (ARRAY(
       SELECT id FROM (
         SELECT id, state, rank, episode_at, row_number() OVER (PARTITION BY name, service ORDER BY ${LEADING_FIRST}) AS of_service,
                row_number() OVER (PARTITION BY name ORDER BY ${LEADING_FIRST}) AS of_name
         FROM alerts WHERE incident_id = $2 AND episode_at >= $4
       ) AS ranked ORDER BY id = $3 DESC, of_name = 1 DESC, of_service, ${LEADING_FIRST} LIMIT ${SAMPLE}))
     ORDER BY id = $3 DESC, ${LEADING_FIRST}`,
    [workspaceId, incident.id, leadId, episodeStartOf(incident)],
  );
}
