import { Injectable } from '@nestjs/common';
import { Database, Prisma } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { LAST_SEEN } from '../alerts/last-seen';
import { ACTIVE } from '../incidents/incident-row';
import { staleBefore } from '../incidents/settings';
import { Recorder } from '../intake/recorder';

const DAY_MS = 24 * 3_600_000;

// OFFSET makes Postgres compute the cutoff once for each workspace, and not once for each alert.
const CUTOFFS = `(SELECT id, ${staleBefore('each.id')} AS cutoff FROM v_workspaces AS each OFFSET 0) AS workspace`;

/**
 * If a sender never repeats, a lack of repeats means nothing. Its alert goes stale only when it is in no open incident.
 */
const unheard = (workspaceId: string, cutoff: string): string =>
  `workspace_id = ${workspaceId} AND state = 'firing' AND seen_at < ${cutoff} AND ${LAST_SEEN} < ${cutoff}
   AND NOT (awaits_end AND EXISTS (SELECT FROM incidents WHERE id = incident_id AND status <> 'resolved'))`;

/** Ends the alerts whose resolve never came, and forgets what grouping no longer needs. */
@Injectable()
export class Sweeper {
  constructor(
    private readonly db: Database,
    private readonly recorder: Recorder,
  ) {}

  // Across workspaces: one sweep serves them all.
  @Every(30_000)
  async sweep(signal: AbortSignal): Promise<void> {
    const workspaces = await this.db.query<{ id: string }>(
      `SELECT id FROM ${CUTOFFS}
       WHERE EXISTS (SELECT FROM alerts WHERE ${unheard('workspace.id COLLATE "C"', 'cutoff')} OFFSET 0)`,
    );
    for (const { id } of workspaces) while (!signal.aborted && (await this.markStale(id)));
    await this.db.query(
      `DELETE FROM alert_repeats WHERE ctid = ANY(ARRAY(
         SELECT old.ctid FROM alert_repeats old, ${CUTOFFS}
         WHERE workspace_id = workspace.id AND heard_at < cutoff FOR UPDATE OF old SKIP LOCKED))`,
    );
    await this.db.query(`DELETE FROM incident_keys WHERE created_at < now() - interval '1 day'
         AND NOT (starts_with(key, 'runs:') AND EXISTS (SELECT FROM incidents WHERE id = incident_id AND ${ACTIVE}))`);
    const { silence, diagnosisRequest } = this.db.acrossWorkspaces;
    const overADayAgo = { lt: new Date(Date.now() - DAY_MS) };
    await silence.deleteMany({ where: { endsAt: overADayAgo } });
    await diagnosisRequest.deleteMany({ where: { createdAt: overADayAgo, input: { equals: Prisma.DbNull } } });
  }

  private markStale(workspaceId: string): Promise<boolean> {
    return this.recorder.endSome(workspaceId, unheard('$1', staleBefore('$1')), [], (episodes, episode) =>
      episodes.end(episode, 'stale', 'unheard'),
    );
  }
}
