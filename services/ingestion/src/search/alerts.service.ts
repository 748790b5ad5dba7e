import { Injectable } from '@nestjs/common';
import type { Input, Output } from '@inquest/contracts';
import { Database, toPage } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { idAt } from '../alerts/episode-ids';
import { toReceivedAlert } from '../alerts/alert-rows';
import { findAlerts } from '../alerts/find-alerts';

const DAY = 86_400_000;

@Injectable()
export class AlertsService {
  constructor(private readonly db: Database) {}

  @Handles('listAlerts')
  async list(input: Input<'listAlerts'>, { caller }: CallContext): Promise<Output<'listAlerts'>> {
    return toPage(await findAlerts(this.db, caller.workspaceId, input), input.limit, toReceivedAlert);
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
