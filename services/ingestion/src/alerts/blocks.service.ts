import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { IncidentStore } from '../incidents/incident-store';
import { idAt } from '../intake/episode-ids';
import { ALERT_TEXT, LAST_IN_BLOCKS } from './find-alerts';

/** A search reads a block in about 2 ms, so one that finds a single alert in each still fills a page in time. */
const BLOCK_SIZE = 1000;
/** A storm is stored first. */
const SETTLED_MS = 60_000;

const ADD_BLOCK = `WITH next AS (
    SELECT id, ${ALERT_TEXT} AS text FROM alerts
    WHERE workspace_id = $1 AND id > ${LAST_IN_BLOCKS} AND id < $2 ORDER BY id LIMIT ${BLOCK_SIZE})
  INSERT INTO alert_blocks (workspace_id, first_id, last_id, words)
  SELECT $1, min(id), max(id), (
    SELECT string_agg(word, ' ') FROM (SELECT DISTINCT string_to_table(lower(text) COLLATE "C", ' ') AS word FROM next) AS words)
  FROM next HAVING count(*) = ${BLOCK_SIZE} RETURNING last_id`;

/** Lists the words of each run of alerts. A trigram index would do the same for a search, but at every insert's cost. */
@Injectable()
export class BlocksService {
  constructor(
    private readonly db: Database,
    private readonly incidents: IncidentStore,
  ) {}

  @Every(30_000)
  async catchUp(signal: AbortSignal): Promise<void> {
    const before = idAt(Date.now() - SETTLED_MS);
    const behind = await this.db.query<{ id: string }>(
      `SELECT id FROM v_workspaces AS workspace, LATERAL (
         SELECT FROM alerts WHERE workspace_id = workspace.id AND id < $1
           AND id > (SELECT coalesce(max(last_id), '') FROM alert_blocks WHERE workspace_id = workspace.id)
         ORDER BY id OFFSET ${BLOCK_SIZE - 1} LIMIT 1) AS filling`,
      [before],
    );
    for (const { id } of behind) while (!signal.aborted && (await this.addBlock(id, before)));
    await this.db.query(
      `DELETE FROM alert_blocks AS block WHERE (
         SELECT id FROM alerts WHERE workspace_id = block.workspace_id AND id BETWEEN first_id AND last_id ORDER BY id LIMIT 1
       ) IS NULL`,
    );
  }

  /** It takes its turn with intake, so no alert can be written into a block as that is made. */
  private addBlock(workspaceId: string, before: string): Promise<boolean> {
    return this.incidents.change(workspaceId, async ({ tx }) => {
      const added = await tx.query(ADD_BLOCK, [workspaceId, before]);
      return added.length > 0;
    });
  }
}
