import type { Sql } from '@inquest/db';
import type { Episode } from './episodes';
import type { Ledger } from './ledger';

// Times travel as milliseconds, since making and parsing dates would cost more than the rest of a repeat.
const millis = (column: string): string => `round(date_part('epoch', ${column}) * 1000)`;
const time = (field: string): string => `to_timestamp("${field}" / 1000)`;

export const EPISODE_COLUMNS = `id, fingerprint, state, reason, rank, partial, incident_id AS "incidentId",
  polled_by AS "polledBy", ${millis('episode_at')} AS "episodeAt", ${millis('starts_at')} AS "startsAt",
  ${millis('ends_at')} AS "endsAt", ${millis('seen_at')} AS "seenAt", ${millis('refired_at')} AS "refiredAt"`;

const EPISODE_FIELDS = `id text, fingerprint text, state text, reason text, rank smallint, partial boolean,
  "incidentId" text, "polledBy" text[], "episodeAt" float8, "startsAt" float8, "endsAt" float8, "seenAt" float8,
  "refiredAt" float8`;
const CONTENT_FIELDS = 'name text, severity text, service text, labels jsonb, annotations json, context json';
const STATE_COLUMNS =
  'fingerprint, state, reason, rank, partial, incident_id, polled_by, episode_at, starts_at, ends_at, seen_at, refired_at';
const STATE_VALUES = `given.fingerprint, given.state, given.reason, given.rank, given.partial, "incidentId", "polledBy",
  ${['episodeAt', 'startsAt', 'endsAt', 'seenAt', 'refiredAt'].map(time).join(', ')}`;

/** The latest episodes of each identity. */
export function loadEpisodes(sql: Sql, workspaceId: string, fingerprints: string[], each: number): Promise<Episode[]> {
  // Hiding the workspace behind an expression keeps the planner off its index, which fresh statistics would favour.
  return sql.query<Episode>(
    `SELECT ${EPISODE_COLUMNS} FROM unnest(string_to_array($2, ',')) AS wanted (identity), LATERAL (
       SELECT * FROM alerts WHERE fingerprint = identity AND workspace_id || '' = $1 ORDER BY episode_at DESC LIMIT ${each}
     ) AS found`,
    [workspaceId, fingerprints.join(',')],
  );
}

const INSERT_ALERTS = `INSERT INTO alerts (workspace_id, id, ${STATE_COLUMNS}, source, name, severity, service, labels, annotations, context)
  SELECT $1, id, ${STATE_VALUES}, source, name, severity, service, labels, annotations, context
  FROM ROWS FROM (
    json_to_recordset($2::json) AS (${EPISODE_FIELDS}),
    json_to_recordset($3::json) AS (source text, ${CONTENT_FIELDS})
  ) AS given`;

export async function saveLedger(sql: Sql, workspaceId: string, ledger: Ledger): Promise<void> {
  const write = async (statement: string, rows: unknown[]): Promise<unknown> =>
    rows.length && sql.query(statement, [workspaceId, JSON.stringify(rows)]);
  const same = 'WHERE workspace_id = $1 AND alerts.id = given.id';

  const { added } = ledger;
  if (added.size)
    await sql.query(INSERT_ALERTS, [
      workspaceId,
      JSON.stringify([...added.keys()]),
      JSON.stringify([...added.values()]),
    ]);
  await write(
    `UPDATE alerts SET (${STATE_COLUMNS}) = (${STATE_VALUES})
     FROM json_to_recordset($2::json) AS given (${EPISODE_FIELDS}) ${same}`,
    [...ledger.changed],
  );
  await write(
    `UPDATE alerts SET (name, severity, service, labels, annotations, context) =
       (given.name, given.severity, given.service, given.labels, given.annotations, given.context)
     FROM json_to_recordset($2::json) AS given (id text, ${CONTENT_FIELDS}) ${same}`,
    [...ledger.rewritten].map(([{ id }, content]) => ({ id, ...content })),
  );
  await write(
    `UPDATE alerts SET seen_at = now() WHERE workspace_id = $1 AND id = ANY (ARRAY(SELECT json_array_elements_text($2::json)))`,
    [...ledger.touched].map(({ id }) => id),
  );
}
