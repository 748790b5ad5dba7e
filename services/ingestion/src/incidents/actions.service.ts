import { Injectable } from '@nestjs/common';
import { InquestError, type Caller, type Incident, type Input } from '@inquest/contracts';
import { Handles, type CallContext } from '@inquest/rpc';
import { rekey } from './group-movements';
import type { IncidentBook, Member } from './incident-book';
import { isActive, type IncidentRow } from './incident-row';
import { IncidentStore, loadOne, type IncidentWork } from './incident-store';
import { IncidentsService } from './incidents.service';

type Held = Member & { id: string; firing: boolean };

function fill(book: IncidentBook, incident: IncidentRow, alerts: Held[]): void {
  book.update(incident, { ...book.emptied(alerts[0]!), handled: true });
  for (const alert of alerts) book.add(incident, alert, alert.firing);
  if (!incident.firingCount) book.resolve(incident, 'recovered');
}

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
      const { tx, book, workspaceId } = work;
      const alerts = await tx.query<Held>(
        `SELECT id, name, severity, rank, labels, annotations, state = 'firing' AS firing,
                date_part('epoch', least(episode_at, now())) * 1000 AS "startedAt"
         FROM alerts WHERE incident_id = $1 ORDER BY rank DESC, episode_at, id`,
        [id],
      );
      const chosen = new Set(alertIds);
      const [leaving, staying] = [
        alerts.filter((each) => chosen.has(each.id)),
        alerts.filter((each) => !chosen.has(each.id)),
      ];
      if (leaving.length < chosen.size) throw new InquestError('NOT_FOUND', 'This incident has no such alert.');
      if (!staying.length) throw new InquestError('INVALID_INPUT', 'At least one alert must stay in the incident.');

      const created = book.open(leaving[0]!, false);
      fill(book, created, leaving);
      fill(book, incident, staying);
      book.note(incident, 'split', created.id);
      book.note(created, 'split', id);
      if (isActive(created)) book.consider(created, leaving[0]!);
      await tx.query('UPDATE alerts SET incident_id = $2 WHERE workspace_id = $1 AND id = ANY ($3)', [
        workspaceId,
        created.id,
        [...chosen],
      ]);
      await rekey(work, incident, staying);
      await rekey(work, created, leaving);
      return created;
    });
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
