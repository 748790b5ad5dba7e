import type { Sql } from '@inquest/db';
import { fingerprintOf } from '../alerts/fingerprint';
import { LAST_SEEN, TOUCH_DUE, touching } from '../alerts/last-seen';
import type { Reading } from '../alerts/reading';
import { millis } from '../episodes/episode-store';
import { staleBefore } from '../incidents/settings';

// This statement does not take the workspace's lock, so it does not count an alert that the sweeper may be ending right
// now.
const NOTE_REPEATS = `WITH live AS MATERIALIZED (
    SELECT id, ${LAST_SEEN} AS seen_at
    FROM unnest(string_to_array($2, ','), string_to_array($3, ',')::int8[], string_to_array($4, ','))
      AS heard (identity, start, digest), LATERAL (
      SELECT workspace_id, id, state, starts_at, seen_at, annotations_digest, polled_by, incident_id FROM alerts
      WHERE fingerprint = identity AND workspace_id = $1 ORDER BY episode_at DESC LIMIT 1
    ) AS alerts
    WHERE state = 'firing' AND ${millis('starts_at')} = start AND annotations_digest = digest
      AND (polled_by = '{}' OR (SELECT skipped FROM incidents WHERE id = incident_id) IS DISTINCT FROM 'already_firing')
  ), touched AS (${touching(`live WHERE seen_at < ${TOUCH_DUE}`)})
  SELECT count(*)::int FROM live WHERE seen_at > ${staleBefore('$1')} + interval '1 minute'`;

/**
 * Records in one statement that firing alerts were repeated. Returns whether all these readings are unchanged repeats.
 */
export async function noteRepeats(sql: Sql, workspaceId: string, readings: Reading[]): Promise<boolean> {
  const starts = new Map<string, number | null>();
  const digests = new Map<string, string>();
  for (const { fingerprint, status, startsAt, stableStart, truncated, annotations } of readings) {
    const plain = status === 'firing' && stableStart && !truncated;
    if (!plain || (starts.get(fingerprint) ?? startsAt) !== startsAt) return false;
    starts.set(fingerprint, startsAt);
    digests.set(fingerprint, fingerprintOf(annotations));
  }
  const [noted] = await sql.query<{ count: number }>(NOTE_REPEATS, [
    workspaceId,
    [...starts.keys()].join(','),
    [...starts.values()].join(','),
    [...digests.values()].join(','),
  ]);
  return noted?.count === starts.size;
}
