import type { Input } from '@inquest/contracts';
import type { Sql } from '@inquest/db';
import { ALERT_COLUMNS, type AlertRow } from './alert-rows';
import { Conditions, forSql, isExact, readFilters, testOf, wordsOf, type SqlFilter } from './label-filters';

type Query = Input<'listAlerts'> & { filters: SqlFilter[]; columns: string };

export const ALERT_TEXT = 'labels::text || annotations::text';
/** SQL for the id of the last alert that is in a block, in workspace `$1`. */
export const LAST_IN_BLOCKS = `(SELECT coalesce(max(last_id), '') FROM alert_blocks WHERE workspace_id = $1)`;
/** Reading this many alerts in order costs about as much as fetching a thousand scattered ones. */
const NEWEST = 20_000;

/**
 * SQL for the values of label `$1` in workspace `$2`. A summarized block lists its values, so its alerts need not be
 * read.
 */
const LABEL_VALUES = `SELECT jsonb_array_elements_text(labels -> $1::text) AS value FROM alert_blocks WHERE workspace_id = $2
  UNION SELECT alerts.labels ->> $1::text FROM alert_blocks AS block JOIN alerts USING (workspace_id)
    WHERE workspace_id = $2 AND block.labels IS NULL AND id BETWEEN first_id AND last_id
  UNION SELECT labels ->> $1::text FROM alerts WHERE workspace_id = $2 AND id > ${LAST_IN_BLOCKS.replace('$1', () => '$2')}`;
const INCIDENT_VALUES =
  'SELECT DISTINCT labels ->> $1::text AS value FROM alerts WHERE workspace_id = $2 AND incident_id = $3';

/** The words that every matching alert must contain. */
function requiredWords({ search = '', filters }: Query): string[] {
  const values = filters.filter(({ negated, regex }) => !negated && !regex);
  const pieces = values.flatMap(({ value }) => JSON.stringify(value).split(/[ *]/));
  return [...wordsOf(search), ...pieces.filter((piece) => piece.length > 1)];
}

/**
 * Returns two sets of conditions: those that the indexes on ids can answer, and the rest. In both, `$1` is the
 * workspace.
 */
function conditionsOf(workspaceId: string, query: Query): [Conditions, Conditions] {
  const range = new Conditions()
    .add('workspace_id = ?', workspaceId)
    .add('id < ?', query.cursor)
    .add('state = ?', query.status)
    .add('incident_id = ?', query.incidentId);
  return [range, new Conditions(range.values).labels(query.filters).search(ALERT_TEXT, query.search)];
}

const pageOf = (alerts: string, where: string, { columns, limit }: Query): string =>
  `SELECT ${columns} FROM ${alerts} AS alerts WHERE ${where} ORDER BY id DESC LIMIT ${limit + 1}`;

/**
 * The conditions under which a block may hold a match: it has every word, and for each label a value that passes all
 * the filters on that label.
 */
function candidateBlocks(values: unknown[], query: Query): Conditions {
  const candidates = new Conditions(values).add('first_id < ?', query.cursor);
  for (const word of requiredWords(query)) candidates.add('(strpos(words, lower(?)) > 0) IS NOT FALSE', word);
  const { filters } = query;
  for (const name of new Set(filters.map((filter) => filter.name))) {
    const tests = filters.filter((filter) => filter.name === name).map(testOf);
    candidates.add(
      `(block.labels IS NULL OR EXISTS (SELECT FROM jsonb_array_elements_text(coalesce(block.labels -> ?::text, '[""]'))
         WHERE ${tests.map(([test]) => `value ${test}`).join(' AND ')}))`,
      name,
      ...tests.map(([, parameter]) => parameter),
    );
  }
  return candidates;
}

/** Reads the alerts that are in no block yet, and then the blocks that may hold a match, newest first. */
function throughBlocks<Row>(sql: Sql, workspaceId: string, query: Query): Promise<Row[]> {
  const [range, content] = conditionsOf(workspaceId, query);
  const candidates = candidateBlocks(range.values, query);
  // OFFSET makes the planner keep to this order, and so stop once the page is full.
  const within = (ids: string): string =>
    pageOf(`(SELECT * FROM alerts WHERE ${range} AND ${ids} ORDER BY id DESC OFFSET 0)`, `${content}`, query);
  // Unchecked SQL: its conditions depend on the filters.
  return sql.query<Row>(
    `(${within(`id > ${LAST_IN_BLOCKS}`)}) UNION ALL (
       SELECT found.* FROM (SELECT * FROM alert_blocks WHERE workspace_id = $1 ORDER BY last_id DESC OFFSET 0) AS block,
         LATERAL (${within('id BETWEEN first_id AND last_id')}) AS found
       WHERE ${candidates}
     ) LIMIT ${query.limit + 1}`,
    range.values,
  );
}

export function filtersOf(
  sql: Sql,
  workspaceId: string,
  { label, incidentId }: Pick<Input<'listAlerts'>, 'label' | 'incidentId'>,
): Promise<SqlFilter[]> {
  return incidentId
    ? forSql(sql, readFilters(label), INCIDENT_VALUES, [workspaceId, incidentId])
    : forSql(sql, readFilters(label), LABEL_VALUES, [workspaceId]);
}

async function findRows<Row>(sql: Sql, workspaceId: string, query: Query): Promise<Row[]> {
  const { filters } = query;
  const [range, content] = conditionsOf(workspaceId, query);
  // Unchecked SQL: its conditions depend on the filters.
  const from = (alerts: string): Promise<Row[]> => sql.query(pageOf(alerts, `${content}`, query), range.values);
  const all = `SELECT * FROM alerts WHERE ${range}`;
  if (query.incidentId || !(query.search || filters.length)) return from(`(${all})`);
  if (query.search || !filters.every(isExact)) return throughBlocks(sql, workspaceId, query);
  // The index of labels fetches every alert that has one, and the planner cannot tell a common label from a rare one.
  const newest = await from(`(${all} ORDER BY id DESC LIMIT ${NEWEST})`);
  return newest.length > query.limit ? newest : from(`(${all})`);
}

/** Returns the newest matching alerts. One more than the limit is returned if there is a further page. */
export async function findAlerts(sql: Sql, workspaceId: string, input: Input<'listAlerts'>): Promise<AlertRow[]> {
  const filters = await filtersOf(sql, workspaceId, input);
  return findRows(sql, workspaceId, { ...input, filters, columns: ALERT_COLUMNS });
}

/** Finds the same alerts as `findAlerts`, but reads only which incident each belongs to. */
export const findIncidentsOfAlerts = (
  sql: Sql,
  workspaceId: string,
  query: Pick<Query, 'filters' | 'search' | 'limit'>,
): Promise<Pick<AlertRow, 'incidentId'>[]> =>
  findRows(sql, workspaceId, { ...query, columns: 'incident_id AS "incidentId"' });
