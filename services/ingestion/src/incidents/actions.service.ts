import { Injectable } from '@nestjs/common';
import { found, InquestError, type Caller, type Incident, type Input } from '@inquest/contracts';
import { Handles, type CallContext } from '@inquest/rpc';
import { alertsOf, diagnoseFromScratch, divide, divisionOf, inheritStatus } from './dividing';
import { isActive, type IncidentRow } from './incident-row';
import { IncidentStore, loadIncidents, loadOne, type IncidentWork } from './incident-store';
import { IncidentsService } from './incidents.service';

/** Handles the actions that people take on incidents, such as acknowledging and merging. */
@Injectable()
export class ActionsService {
  constructor(
    private readonly store: IncidentStore,
    private readonly incidents: IncidentsService,
  ) {}

  @Handles('acknowledgeIncident')
  acknowledge({ id }: Input<'acknowledgeIncident'>, { caller }: CallContext): Promise<Incident> {
    return this.act(caller, id, ({ tracker }, incident) => {
      if (!isActive(incident)) throw new InquestError('CONFLICT', 'This incident is already resolved.');
      tracker.update(incident, { handled: true });
      tracker.reopen(incident, 'acknowledged');
    });
  }

  @Handles('resolveIncident')
  resolve({ id }: Input<'resolveIncident'>, { caller }: CallContext): Promise<Incident> {
    return this.act(caller, id, ({ tracker }, incident) => tracker.resolve(incident, 'manual'));
  }

  @Handles('reopenIncident')
  reopen({ id }: Input<'reopenIncident'>, { caller }: CallContext): Promise<Incident> {
    return this.act(caller, id, ({ tracker }, incident) => tracker.reopen(incident));
  }

  @Handles('mergeIncidents')
  merge({ id, incidentIds }: Input<'mergeIncidents'>, { caller }: CallContext): Promise<Incident> {
    return this.act(caller, id, async (work, incident) => {
      if (incidentIds.includes(id))
        throw new InquestError('INVALID_INPUT', 'An incident cannot be merged into itself.');
      for (const other of new Set(incidentIds)) work.tracker.merge(incident, await loadOne(work, other));
      work.tracker.update(incident, { handled: true });
    });
  }

  @Handles('splitIncident')
  split({ id, alertIds }: Input<'splitIncident'>, { caller }: CallContext): Promise<Incident> {
    return this.act(caller, id, async (work, incident) => {
      const { tracker } = work;
      const alerts = await alertsOf(work, incident);
      const chosen = new Set(alertIds);
      if (alerts.filter((each) => chosen.has(each.id)).length < chosen.size)
        throw new InquestError('NOT_FOUND', 'This incident has no such alert.');
      const division = divisionOf(alerts, (each) => chosen.has(each.id));
      if (!division) throw new InquestError('INVALID_INPUT', 'At least one alert must stay in the incident.');

      const created = tracker.open(division.leaving[0], false);
      // An incident that is already over is not posted to any channel.
      created.quiet = !isActive(incident);
      inheritStatus(tracker, created, incident);
      await divide(work, incident, created, division);
      tracker.note(incident, 'split', created.id);
      tracker.note(created, 'split', id);
      diagnoseFromScratch(tracker, incident, division.staying[0]);
      diagnoseFromScratch(tracker, created, division.leaving[0]);
      return created;
    });
  }

  @Handles('unmergeIncident')
  async unmerge({ id }: Input<'unmergeIncident'>, { caller }: CallContext): Promise<Incident> {
    const row = await this.store.change(caller.workspaceId, async (work) => {
      const { tx, tracker } = work;
      tracker.userId = caller.userId;
      const incident = found((await loadIncidents(work, 'id = $2', [id]))[0], 'incident');
      const [merge] = await tx.query<{ alertIds: string[] }>(
        `DELETE FROM incident_links WHERE workspace_id = $1 AND other_id = $2 AND relation = 'merged'
         RETURNING alert_ids AS "alertIds"`,
        [caller.workspaceId, id],
      );
      if (!merge || !incident.mergedIntoId)
        throw new InquestError('CONFLICT', 'This incident was not merged for its cause. Split its alerts off instead.');
      const survivor = await loadOne(work, incident.mergedIntoId);
      const moved = new Set(merge.alertIds);
      const division = divisionOf(await alertsOf(work, survivor), (each) => moved.has(each.id));
      if (!division) throw new InquestError('CONFLICT', 'These two incidents have already been split.');

      inheritStatus(tracker, incident, survivor);
      await divide(work, survivor, incident, division);
      // The incidents that had been merged into it move back with it.
      await tx.query(
        `UPDATE incidents SET merged_into_id = $1 WHERE merged_into_id = $2 AND workspace_id = $3
           AND id IN (SELECT detail FROM incident_events WHERE incident_id = $1 AND kind = 'absorbed')`,
        [id, survivor.id, caller.workspaceId],
      );
      tracker.update(incident, { handled: true, lookAgain: false });
      tracker.note(incident, 'unmerged', survivor.id);
      tracker.note(survivor, 'unmerged', id);
      diagnoseFromScratch(tracker, survivor, division.staying[0]);
      return incident;
    });
    return this.incidents.present(row, caller);
  }

  /** Replies with the incident that `action` returns, or else with the one that it was given. */
  async act(
    caller: Caller,
    id: string,
    action: (work: IncidentWork, incident: IncidentRow) => unknown,
  ): Promise<Incident> {
    const row = await this.store.change(caller.workspaceId, async (work) => {
      work.tracker.userId = caller.userId;
      const incident = await loadOne(work, id);
      return ((await action(work, incident)) as IncidentRow | undefined) ?? incident;
    });
    return this.incidents.present(row, caller);
  }
}
