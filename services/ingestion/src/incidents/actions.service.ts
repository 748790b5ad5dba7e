import { Injectable } from '@nestjs/common';
import { found, InquestError, type Caller, type Incident, type Input } from '@inquest/contracts';
import { Handles, type CallContext } from '@inquest/rpc';
import { alertsOf, diagnoseAfresh, divide, divisionOf, inheritStatus } from './dividing';
import { isActive, type IncidentRow } from './incident-row';
import { IncidentStore, loadIncidents, loadOne, type IncidentWork } from './incident-store';
import { IncidentsService } from './incidents.service';

/** What people do to incidents. */
@Injectable()
export class ActionsService {
  constructor(
    private readonly store: IncidentStore,
    private readonly incidents: IncidentsService,
  ) {}

  @Handles('acknowledgeIncident')
  acknowledge({ id }: Input<'acknowledgeIncident'>, { caller }: CallContext): Promise<Incident> {
    return this.act(caller, id, ({ book }, incident) => {
      if (!isActive(incident)) throw new InquestError('CONFLICT', 'This incident is already resolved.');
      book.update(incident, { handled: true });
      book.reopen(incident, 'acknowledged');
    });
  }

  @Handles('resolveIncident')
  resolve({ id }: Input<'resolveIncident'>, { caller }: CallContext): Promise<Incident> {
    return this.act(caller, id, ({ book }, incident) => book.resolve(incident, 'manual'));
  }

  @Handles('reopenIncident')
  reopen({ id }: Input<'reopenIncident'>, { caller }: CallContext): Promise<Incident> {
    return this.act(caller, id, ({ book }, incident) => book.reopen(incident));
  }

  @Handles('mergeIncidents')
  merge({ id, incidentIds }: Input<'mergeIncidents'>, { caller }: CallContext): Promise<Incident> {
    return this.act(caller, id, async (work, incident) => {
      if (incidentIds.includes(id))
        throw new InquestError('INVALID_INPUT', 'An incident cannot be merged into itself.');
      for (const other of new Set(incidentIds)) work.book.merge(incident, await loadOne(work, other));
      work.book.update(incident, { handled: true });
    });
  }

  @Handles('splitIncident')
  split({ id, alertIds }: Input<'splitIncident'>, { caller }: CallContext): Promise<Incident> {
    return this.act(caller, id, async (work, incident) => {
      const { book } = work;
      const alerts = await alertsOf(work, incident);
      const chosen = new Set(alertIds);
      if (alerts.filter((each) => chosen.has(each.id)).length < chosen.size)
        throw new InquestError('NOT_FOUND', 'This incident has no such alert.');
      const division = divisionOf(alerts, (each) => chosen.has(each.id));
      if (!division) throw new InquestError('INVALID_INPUT', 'At least one alert must stay in the incident.');

      const created = book.open(division.leaving[0], false);
      // What is already over is no news to any channel.
      created.quiet = !isActive(incident);
      inheritStatus(book, created, incident);
      await divide(work, incident, created, division);
      book.note(incident, 'split', created.id);
      book.note(created, 'split', id);
      diagnoseAfresh(book, incident, division.staying[0]);
      diagnoseAfresh(book, created, division.leaving[0]);
      return created;
    });
  }

  @Handles('unmergeIncident')
  async unmerge({ id }: Input<'unmergeIncident'>, { caller }: CallContext): Promise<Incident> {
    const row = await this.store.change(caller.workspaceId, async (work) => {
      const { tx, book } = work;
      book.userId = caller.userId;
      const incident = found((await loadIncidents(work, 'id = $2', [id]))[0], 'incident');
      const [merge] = await tx.query<{ alertIds: string[] }>(
        `DELETE FROM incident_links WHERE other_id = $1 AND relation = 'merged' RETURNING alert_ids AS "alertIds"`,
        [id],
      );
      if (!merge || !incident.mergedIntoId)
        throw new InquestError('CONFLICT', 'This incident was not merged for its cause. Split its alerts off instead.');
      const heir = await loadOne(work, incident.mergedIntoId);
      const moved = new Set(merge.alertIds);
      const division = divisionOf(await alertsOf(work, heir), (each) => moved.has(each.id));
      if (!division) throw new InquestError('CONFLICT', 'These two incidents have already been split.');

      inheritStatus(book, incident, heir);
      await divide(work, heir, incident, division);
      // The incidents that it had taken in go with it.
      await tx.query(
        `UPDATE incidents SET merged_into_id = $1 WHERE merged_into_id = $2
           AND id IN (SELECT detail FROM incident_events WHERE incident_id = $1 AND kind = 'absorbed')`,
        [id, heir.id],
      );
      book.update(incident, { handled: true, lookAgain: false });
      book.note(incident, 'unmerged', heir.id);
      book.note(heir, 'unmerged', id);
      diagnoseAfresh(book, heir, division.staying[0]);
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
      work.book.userId = caller.userId;
      const incident = await loadOne(work, id);
      return ((await action(work, incident)) as IncidentRow | undefined) ?? incident;
    });
    return this.incidents.present(row, caller);
  }
}
