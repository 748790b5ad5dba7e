import type { Alert } from '@inquest/contracts';
import type { Sql } from '@inquest/db';
import { invalidateBlocks } from '../alerts/blocks';
import { LAST_SEEN, touch } from '../alerts/last-seen';
import { plain, Rows, text, time, type Column } from './columns';
import type { Episode } from './episodes';
import type { EpisodeTracker } from './episode-tracker';

// Times are read as milliseconds, because creating and parsing dates would be the slowest part of handling a repeated
// alert.
export const millis = (column: string): string => `round(date_part('epoch', ${column}) * 1000)`;

export const EPISODE_COLUMNS = `id, fingerprint, state, reason, rank, partial, incident_id AS "incidentId",
  awaits_end AS "awaitsEnd", annotations_digest AS "annotationsDigest",
  polled_by AS "polledBy", ${millis('episode_at')} AS "episodeAt", ${millis('starts_at')} AS "startsAt",
  ${millis('ends_at')} AS "endsAt", ${millis(LAST_SEEN)} AS "seenAt", ${millis('refired_at')} AS "refiredAt"`;

/** Loads the latest episodes of each fingerprint, at most `each` of them. */
export function loadEpisodes(sql: Sql, workspaceId: string, fingerprints: string[], each: number): Promise<Episode[]> {
  return sql.query<Omit<Episode, 'dismissed'>>(
    `SELECT ${EPISODE_COLUMNS} FROM unnest(string_to_array($2, ',')) AS wanted (identity), LATERAL (
       SELECT * FROM alerts WHERE fingerprint = identity AND workspace_id = $1 ORDER BY episode_at DESC LIMIT ${each}
     ) AS alerts`,
    [workspaceId, fingerprints.join(',')],
  );
}

const STATE: Column<Episode>[] = [
  plain('fingerprint', 'text', (each) => each.fingerprint),
  plain('state', 'text', (each) => each.state),
  plain('reason', 'text', (each) => each.reason),
  plain('rank', 'smallint', (each) => each.rank),
  plain('partial', 'boolean', (each) => each.partial),
  plain('awaits_end', 'boolean', (each) => each.awaitsEnd),
  plain('annotations_digest', 'text', (each) => each.annotationsDigest),
  plain('polled_by', 'text[]', (each) => `{${each.polledBy.join(',')}}`),
  time('episode_at', (each) => each.episodeAt),
  time('starts_at', (each) => each.startsAt),
  time('ends_at', (each) => each.endsAt),
  time('seen_at', (each) => each.seenAt),
  time('refired_at', (each) => each.refiredAt),
];
/** After the insert, only merging and splitting change it. */
const INCIDENT = plain<Episode>('incident_id', 'text', (each) => each.incidentId);
const SOURCE = text<Alert>('source', ({ source }) => source);
const ANNOTATIONS = plain<Alert>('annotations', 'json', (each) => JSON.stringify(each.annotations));
const CONTENT: Column<Alert>[] = [
  text('name', (each) => each.name),
  text('severity', (each) => each.severity),
  text('service', (each) => each.service),
  plain('labels', 'jsonb', (each) => JSON.stringify(each.labels)),
  ANNOTATIONS,
  plain('context', 'json', (each) => JSON.stringify(each.context)),
];

const idsOf = (episodes: Iterable<Episode>): string[] => [...episodes].map(({ id }) => id);

async function update(sql: Sql, workspaceId: string, { names, values, from, parameters }: Rows): Promise<void> {
  // Unchecked SQL: `Rows` builds its columns.
  await sql.query(
    `UPDATE alerts SET (${names}) = (${values}) FROM ${from} WHERE workspace_id = $1 AND alerts.id = given.id`,
    [workspaceId, ...parameters],
  );
}

async function insert(sql: Sql, workspaceId: string, added: EpisodeTracker['added']): Promise<void> {
  const episodes = [...added.keys()];
  const [first] = episodes;
  if (!first) return;
  const { names, values, from, parameters } = new Rows(idsOf(episodes))
    .with([INCIDENT, ...STATE], episodes)
    .with([SOURCE, ...CONTENT], [...added.values()]);
  // A replica whose clock is behind could insert alerts into a range that a block already covers, so such blocks are
  // deleted. Unchecked SQL: `Rows` builds its columns.
  await sql.query(
    `WITH outdated AS (DELETE FROM alert_blocks WHERE workspace_id = $1 AND last_id >= $${parameters.length + 2})
     INSERT INTO alerts (workspace_id, ${names}) SELECT $1, ${values} FROM ${from}`,
    [workspaceId, ...parameters, first.id],
  );
}

async function rewrite(
  sql: Sql,
  workspaceId: string,
  columns: Column<Alert>[],
  alerts: Map<Episode, Alert>,
): Promise<void> {
  const ids = idsOf(alerts.keys());
  await update(sql, workspaceId, new Rows(ids).with(columns, [...alerts.values()]));
  await invalidateBlocks(sql, workspaceId, ids);
}

export async function saveEpisodes(sql: Sql, workspaceId: string, tracker: EpisodeTracker): Promise<void> {
  const { added, changed, rewritten, reworded, touched } = tracker;
  await insert(sql, workspaceId, added);
  if (changed.size) await update(sql, workspaceId, new Rows(idsOf(changed)).with(STATE, [...changed]));
  if (rewritten.size) await rewrite(sql, workspaceId, CONTENT, rewritten);
  if (reworded.size) await rewrite(sql, workspaceId, [ANNOTATIONS], reworded);
  if (touched.size) await touch(sql, workspaceId, idsOf(touched));
}
