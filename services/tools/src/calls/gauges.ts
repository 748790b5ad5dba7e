import { Injectable } from '@nestjs/common';
import { Database, recentByStatus } from '@inquest/db';
import { Measures, type GaugeValue } from '@inquest/runtime';

@Injectable()
export class Gauges {
  constructor(private readonly db: Database) {}

  @Measures({ name: 'inquest_recent_tool_calls', help: 'Tool calls of the last 15 minutes.', labelNames: ['status'] })
  calls(): Promise<GaugeValue[]> {
    return recentByStatus(this.db, 'tool_audits');
  }
}
