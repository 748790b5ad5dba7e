import { Injectable } from '@nestjs/common';
import { Database, Prisma, type Sql } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { IncidentStore } from '../incidents/incident-store';
import { idAt } from '../alerts/episode-ids';
import { ALERT_TEXT, LAST_IN_BLOCKS } from '../alerts/find-alerts';

/** A search reads a block in about 2 ms, so one that finds a single alert in each still fills a page in time. */
const BLOCK_SIZE = 1000;
/** Alerts are put in blocks only after this long, so that storing an alert storm comes first. */
const SETTLED_MS = 60_000;

const ADD_BLOCK = `INSERT INTO alert_blocks (workspace_id, first_id, last_id) SELECT $1, min(id), max(id) FROM (
    SELECT id FROM alerts WHERE workspace_id = $1 AND id > ${LAST_IN_BLOCKS} AND id < $2 ORDER BY id LIMIT ${BLOCK_SIZE}
  ) AS next HAVING count(*) = ${BLOCK_SIZE} RETURNING last_id AS "lastId"`;

// OFFSET makes Postgres read the block's range of ids by the index, instead of joining all of the workspace's alerts.
const LIST_BLOCK = `WITH held AS MATERIALIZED (
    SELECT alerts.labels, annotations FROM alert_blocks AS block, LATERAL (
      SELECT * FROM alerts WHERE workspace_id = $1 AND id BETWEEN first_id AND last_id OFFSET 0
    ) AS alerts WHERE block.workspace_id = $1 AND last_id = $2
  ), words AS (
    SELECT DISTINCT string_to_table(lower(${ALERT_TEXT}) COLLATE "C", ' ') AS word FROM held
  ), pairs AS (
    SELECT key COLLATE "C", value COLLATE "C", count(*) FROM held, jsonb_each_text(labels) GROUP BY 1, 2
  ), labels AS (
    SELECT key, jsonb_agg(value) || CASE WHEN sum(count) < (SELECT count(*) FROM held) THEN '[""]' ELSE '[]' END::jsonb AS values
    FROM pairs GROUP BY key
  )
  UPDATE alert_blocks SET words = (SELECT string_agg(word, ' ') FROM words),
    labels = (SELECT coalesce(jsonb_object_agg(key, values), '{}') FROM labels)
  WHERE workspace_id = $1 AND last_id = $2`;

async function listBlock(tx: Sql, workspaceId: string, lastId: string): Promise<void> {
  const block = [workspaceId, lastId];
  await tx.query(LIST_BLOCK, block);
  await tx.query('DELETE FROM alert_blocks WHERE workspace_id = $1 AND last_id = $2 AND words IS NULL', block);
}

/**
 * Summarizes the words and labels of each block of consecutive alerts, for search. An index would serve search too, but
 * would slow every insert.
 */
@Injectable()
export class BlocksService {
  constructor(
    private readonly db: Database,
    private readonly incidents: IncidentStore,
  ) {}

  /** Each block is summarized under intake's lock, so that its alerts cannot change meanwhile. */
  @Every(30_000)
  async catchUp(signal: AbortSignal): Promise<void> {
    const before = idAt(Date.now() - SETTLED_MS);
    // Across workspaces: it finds the workspaces that have work.
    const behind = await this.db.query<{ id: string }>(
      `SELECT id FROM v_workspaces AS workspace, LATERAL (
         SELECT FROM alerts WHERE workspace_id = workspace.id AND id < $1
           AND id > (SELECT coalesce(max(last_id), '') FROM alert_blocks WHERE workspace_id = workspace.id)
         ORDER BY id OFFSET ${BLOCK_SIZE - 1} LIMIT 1) AS filling`,
      [before],
    );
    for (const { id } of behind) while (!signal.aborted && (await this.addBlock(id, before)));

    const unlisted = await this.db.acrossWorkspaces.alertBlock.findMany({
      where: { labels: { equals: Prisma.DbNull } },
      select: { workspaceId: true, lastId: true },
    });
    for (const { workspaceId, lastId } of unlisted)
      if (!signal.aborted) await this.incidents.change(workspaceId, ({ tx }) => listBlock(tx, workspaceId, lastId));
  }

  private addBlock(workspaceId: string, before: string): Promise<boolean> {
    return this.incidents.change(workspaceId, async ({ tx }) => {
      const [added] = await tx.query<{ lastId: string }>(ADD_BLOCK, [workspaceId, before]);
      if (added) await listBlock(tx, workspaceId, added.lastId);
      return !!added;
    });
  }
}
