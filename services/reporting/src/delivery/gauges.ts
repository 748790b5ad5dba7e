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
  async retrying(): Promise<GaugeValue[]> {
    const value = await this.db.acrossWorkspaces.delivery.count({
      where: { channel: { enabled: true }, status: 'pending', attempts: { gt: 0 }, error: { not: null } },
    });
    return [{ value }];
  }
}
