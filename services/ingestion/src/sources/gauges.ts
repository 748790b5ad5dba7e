import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { Measures, type GaugeValue } from '@inquest/runtime';

@Injectable()
export class Gauges {
  constructor(private readonly db: Database) {}

  @Measures({ name: 'inquest_alert_sources_failing', help: 'Alert sources whose last poll failed.' })
  failing(): Promise<GaugeValue[]> {
    return this.db.query('SELECT count(*)::int AS value FROM alert_sources WHERE poll AND error IS NOT NULL');
  }
}
