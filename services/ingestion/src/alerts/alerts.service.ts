import { Injectable } from '@nestjs/common';
import type { Input, Output } from '@inquest/contracts';
import { Database, toPage } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { idAt } from '../intake/episode-ids';
import { ALERT_COLUMNS, toReceivedAlert, type AlertRow } from './alert-rows';
import { Conditions } from './label-filters';

const DAY = 86_400_000;

@Injectable()
export class AlertsService {
  constructor(private readonly db: Database) {}

  @Handles('listAlerts')
  async list(input: Input<'listAlerts'>, { caller }: CallContext): Promise<Output<'listAlerts'>> {
    const where = new Conditions()
      .add('workspace_id = ?', caller.workspaceId)
      .add('id < ?', input.cursor)
      .add('state = ?', input.status)
      .add('incident_id = ?', input.incidentId)
      .labels(input.label)
      .search('labels::text || annotations::text', input.search);
    const rows = await this.db.query<AlertRow>(
      `SELECT ${ALERT_COLUMNS} FROM alerts WHERE ${where} ORDER BY id DESC LIMIT ${input.limit + 1}`,
      where.values,
    );
    return toPage(rows, input.limit, toReceivedAlert);
  }

  @Handles('listNoisyAlerts')
  async noisiest(input: Input<'listNoisyAlerts'>, { caller }: CallContext): Promise<Output<'listNoisyAlerts'>> {
    const items = await this.db.query<Output<'listNoisyAlerts'>['items'][number]>(
      `SELECT name, sum(firings)::int AS firings, count(incident_id)::int AS incidents
       FROM (SELECT name, incident_id, count(*) AS firings FROM alerts WHERE workspace_id = $1 AND id >= $2 GROUP BY 1, 2) AS each
       GROUP BY name ORDER BY firings DESC, name LIMIT $3`,
      [caller.workspaceId, idAt(Date.now() - input.days * DAY), input.limit],
    );
    return { items };
  }
}
