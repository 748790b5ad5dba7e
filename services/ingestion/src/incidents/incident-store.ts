import { Injectable } from '@nestjs/common';
import { found, InquestError } from '@inquest/contracts';
import { Database, newId, takeTurn, type SqlTransaction } from '@inquest/db';
import type { SystemMap } from '@inquest/grouping';
import { announceIncidents, Outbox } from '@inquest/jobs';
import { recoveriesToCheck } from './recoveries';
import { loadSettings, type Settings } from './settings';
import { IncidentTracker } from './incident-tracker';
import { INCIDENT_COLUMNS, toColumns, UPSERT_INCIDENTS, type IncidentRow } from './incident-row';
import { SystemMaps } from './system-maps';

/** A transaction that holds the lock on a workspace's alerts and incidents. */
export interface IncidentWork {
  tx: SqlTransaction;
  workspaceId: string;
  settings: Settings;
  tracker: IncidentTracker;
  /** The model of the workspace's system. */
  system(): Promise<SystemMap>;
}

/** Loads incidents into the tracker. In `where`, `$1` is the workspace and `values` follow. */
export async function loadIncidents(work: IncidentWork, where: string, values: unknown[]): Promise<IncidentRow[]> {
  const { incidents } = work.tracker;
  // Unchecked SQL: its columns come from Prisma's schema, and its condition from the caller.
  const rows = await work.tx.query<IncidentRow>(
    `SELECT ${INCIDENT_COLUMNS} FROM incidents WHERE workspace_id = $1 AND ${where}`,
    [work.workspaceId, ...values],
  );
  return rows.map((row) => {
    const incident = incidents.get(row.id) ?? row;
    incidents.set(row.id, incident);
    return incident;
  });
}

/** Loads an incident for a person to act on. It throws if the incident is missing or was merged into another. */
export async function loadOne(work: IncidentWork, id: string): Promise<IncidentRow> {
  const incident = found((await loadIncidents(work, 'id = $2', [id]))[0], 'incident');
  const { mergedIntoId } = incident;
  if (mergedIntoId) throw new InquestError('CONFLICT', 'This incident was merged into another.', { mergedIntoId });
  return incident;
}

/**
 * All writes to incidents go through this class. A lock on the workspace serializes them, across replicas too, so
 * grouping has no races.
 */
@Injectable()
export class IncidentStore {
  constructor(
    private readonly db: Database,
    private readonly outbox: Outbox,
    private readonly systems: SystemMaps,
  ) {}

  /** `last` runs after the incidents are written, just before the commit. */
  change<Result>(
    workspaceId: string,
    change: (work: IncidentWork) => Promise<Result>,
    last?: (work: IncidentWork, result: Result) => Promise<void>,
  ): Promise<Result> {
    return this.db.sqlTransaction(async (tx) => {
      await takeTurn(tx.prepared, 'incidents', workspaceId);
      const settings = await loadSettings(tx.prepared, workspaceId);
      const system = (): Promise<SystemMap> => this.systems.of(tx.prepared, workspaceId);
      const work = { tx, workspaceId, settings, system, tracker: new IncidentTracker(workspaceId, Date.now()) };
      const result = await change(work);
      await this.save(work);
      await last?.(work, result);
      return result;
    });
  }

  private async save(work: IncidentWork): Promise<void> {
    const { tx, tracker } = work;
    // One that was opened and merged away in the same transaction was never seen by anyone.
    const changed = [...tracker.changed].filter((incident) => !(incident.mergedIntoId && tracker.opened.has(incident)));
    if (!changed.length) return;
    for (const incident of changed) incident.mergedIntoId &&= tracker.get(incident.id).id;
    // Unchecked SQL: its columns come from Prisma's schema.
    await tx.prepared.query(UPSERT_INCIDENTS, [JSON.stringify(changed.map(toColumns))]);
    for (const { id, mergedIntoId } of changed) if (mergedIntoId) await this.moveContents(work, id, mergedIntoId);
    await this.announce(work, changed);
  }

  private async moveContents({ tx, workspaceId }: IncidentWork, from: string, to: string): Promise<void> {
    await tx.query(
      `WITH alerts_moved AS (UPDATE alerts SET incident_id = $2 WHERE incident_id = $1),
            keys_removed AS (DELETE FROM incident_keys WHERE incident_id = $1 RETURNING *),
            keys_added AS (
              INSERT INTO incident_keys (workspace_id, key, namespace, incident_id, created_at)
              SELECT workspace_id, key, namespace, $2, created_at FROM keys_removed ON CONFLICT DO NOTHING)
       UPDATE incidents SET merged_into_id = $2 WHERE merged_into_id = $1 AND workspace_id = $3`,
      [from, to, workspaceId],
    );
  }

  /**
   * Every change that a person could see passes here, inside its transaction: opening, severity, counts,
   * acknowledgement, resolution, merging and diagnosis. In a storm, counts change many times a second.
   */
  private async announce({ tx, workspaceId, tracker }: IncidentWork, changed: IncidentRow[]): Promise<void> {
    const kept = new Set(changed);
    const events = tracker.notes
      .filter(({ incident }) => kept.has(incident))
      .map(({ incident, ...note }) => ({ id: newId(), incidentId: incident.id, ...note }));
    if (events.length)
      await tx.query(
        `INSERT INTO incident_events (workspace_id, id, incident_id, kind, detail, cause, user_id)
         SELECT $1, * FROM json_to_recordset($2::json) AS given (id text, "incidentId" text, kind text, detail text, cause text, "userId" text)`,
        [workspaceId, JSON.stringify(events)],
      );
    await announceIncidents(this.outbox, tx, workspaceId, changed);
    await this.outbox.addMany(tx, 'checkRecovery', workspaceId, recoveriesToCheck(tracker));
    const delays = [...tracker.scheduled].map(({ diagnosisDueAt }) =>
      Math.max(0, Number(diagnosisDueAt) - tracker.now),
    );
    for (const delay of new Set(delays)) await this.outbox.add(tx, 'admitIncidents', workspaceId, {}, delay);
  }
}
