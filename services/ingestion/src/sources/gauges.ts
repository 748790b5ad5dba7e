import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { Measures, type GaugeValue } from '@inquest/runtime';

@Injectable()
export class Gauges {
  constructor(private readonly db: Database) {}

  @Measures({ name: 'inquest_alert_sources_failing', help: 'Alert sources whose last poll failed.' })
  async failing(): Promise<GaugeValue[]> {
    return [{ value: await this.db.acrossWorkspaces.alertSource.count({ where: { poll: true, error: { not: null } } }) }];
  }
}
