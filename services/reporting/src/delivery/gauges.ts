import { Injectable } from '@nestjs/common';
import { Database, recentByStatus } from '@inquest/db';
import { Measures, type GaugeValue } from '@inquest/runtime';

@Injectable()
export class Gauges {
  constructor(private readonly db: Database) {}

  @Measures({ name: 'inquest_recent_deliveries', help: 'Deliveries of the last 15 minutes.', labelNames: ['status'] })
  deliveries(): Promise<GaugeValue[]> {
    return recentByStatus(this.db, 'deliveries');
  }

  @Measures({
    name: 'inquest_deliveries_retrying',
    help: 'Deliveries that a channel has refused, and that will be tried again.',
  })
  retrying(): Promise<GaugeValue[]> {
    return this.db.query(
      `SELECT count(*)::int AS value FROM channels JOIN deliveries ON channel_id = channels.id
       WHERE channels.enabled AND status = 'pending' AND attempts > 0 AND deliveries.error IS NOT NULL`,
    );
  }
}
